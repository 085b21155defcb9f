UNWIND $hashes AS hash
MATCH (d:Document {gc_hash: hash}) USING INDEX SEEK d:Document(gc_hash)
RETURN hash, d.id AS id ORDER BY id
