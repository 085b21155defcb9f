// What a user added to one in Cypher stays.
WITH COLLECT { MATCH (r:BlankRow) WHERE r.gc_key IS NOT NULL RETURN DISTINCT r.gc_table } AS blank
MATCH (t:SourceTable) WHERE t.gc_key IS NOT NULL AND NOT t.gc_key IN blank
  AND NOT EXISTS { MATCH (d:Document {gc_table: t.gc_key}) USING INDEX SEEK d:Document(gc_table) }
REMOVE t.gc_key, t.gc_about, t.gc_order
WITH t WHERE size(keys(t)) = 0 AND size(labels(t)) = 1 AND NOT EXISTS { (t)--() }
DELETE t
