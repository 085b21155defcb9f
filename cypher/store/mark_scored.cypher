UNWIND $rows AS row
MATCH (d:Document {id: row.id}) USING INDEX SEEK d:Document(id)
SET d.gc_scored = [mark IN coalesce(d.gc_scored, []) WHERE NOT mark STARTS WITH $prefix] + row.marks
