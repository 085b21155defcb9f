UNWIND $ids AS id
MATCH (d:Document {gc_id: id}) USING INDEX SEEK d:Document(gc_id) WHERE d.gc_table IS NOT NULL
RETURN collect([id, d.gc_table, d.gc_row_key, d.gc_written]) AS placements
