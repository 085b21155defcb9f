UNWIND $rows AS row
MERGE (d:Document {gc_id: row.gc_id}) SET d += row
