UNWIND $rows AS row
MATCH (d:Document {gc_id: row.id}) USING INDEX SEEK d:Document(gc_id)
SET d.gc_scored = [mark IN coalesce(d.gc_scored, []) WHERE NOT mark STARTS WITH $prefix] + row.marks
