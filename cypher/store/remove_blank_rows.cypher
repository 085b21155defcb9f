// What a user added to one in Cypher stays, on a node without the columns.
MATCH (g:Graphcat) SET g.residue = true
WITH count(g) AS noted
UNWIND $keys AS key
MATCH (r:BlankRow {gc_key: key}) USING INDEX SEEK r:BlankRow(gc_key)
WITH r, [name IN keys(r) WHERE name IN r.gc_columns OR name STARTS WITH 'gc_'] AS ours
FOREACH (name IN ours | SET r[name] = null)
WITH r WHERE keys(r) IN [[], ['id']] AND size(labels(r)) = 1 AND NOT EXISTS { (r)--() }
DELETE r
