// The procedure stores 32-bit floats: half the room of a plain list.
UNWIND $rows AS row
MATCH (d:Document {gc_hash: row.hash}) USING INDEX SEEK d:Document(gc_hash)
WHERE d.gc_id IS NOT NULL
SET d.gc_embedded = $embedder
WITH d, row
CALL db.create.setNodeVectorProperty(d, 'embedding', row.embedding)
