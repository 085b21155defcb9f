UNWIND $keys AS key
MATCH (t:SourceTable {gc_key: key}) USING INDEX SEEK t:SourceTable(gc_key)
RETURN key, t.gc_order AS rows
