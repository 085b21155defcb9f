UNWIND $rows AS row
MATCH (d:Document {gc_id: row.was}) USING INDEX SEEK d:Document(gc_id)
SET d += row.properties
