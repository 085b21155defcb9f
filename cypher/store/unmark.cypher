UNWIND $ids AS id
MATCH (d:Document {gc_id: id}) USING INDEX SEEK d:Document(gc_id)
SET d.gc_scored = [mark IN d.gc_scored WHERE NOT mark STARTS WITH $prefix]
