UNWIND $hashes AS hash
MATCH (d:Document {gc_hash: hash})
RETURN hash, d.id AS id ORDER BY id
