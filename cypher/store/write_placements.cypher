UNWIND $rows AS row
MATCH (d:Document {gc_id: row[0]}) USING INDEX SEEK d:Document(gc_id)
SET d.gc_table = row[1], d.gc_row_key = row[2], d.gc_written = row[3]
