UNWIND $hashes AS hash
MATCH (d:Document {gc_hash: hash}) USING INDEX SEEK d:Document(gc_hash)
WHERE d.gc_id IS NOT NULL
RETURN hash, d.gc_id AS id ORDER BY id
