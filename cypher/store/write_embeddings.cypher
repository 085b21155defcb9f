// The procedure stores 32-bit floats: half the room of a plain list.
UNWIND $rows AS row
MATCH (d:Document {gc_id: row[0]}) USING INDEX SEEK d:Document(gc_id)
SET d.gc_embedded = $embedder
WITH d, row
CALL db.create.setNodeVectorProperty(d, 'embedding', row[1])
