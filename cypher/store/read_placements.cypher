UNWIND $ids AS id
MATCH (d:Document {gc_id: id}) USING INDEX SEEK d:Document(gc_id) WHERE d.gc_table IS NOT NULL
RETURN id, d.gc_table AS table, d.gc_row_key AS row, d.gc_written AS written
