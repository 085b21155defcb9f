UNWIND $keys AS key
RETURN key, COLLECT {
  MATCH (d:Document {gc_table: key}) USING INDEX SEEK d:Document(gc_table) RETURN d.gc_row_key
} AS rows
