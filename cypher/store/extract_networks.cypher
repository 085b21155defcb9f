// Each document's network as it is stored, once its edges have the distances in its row.
UNWIND $rows AS row
CALL (row) {
  MATCH (m)-[r:NEAR {document: row[0]}]->(n) USING INDEX SEEK r:NEAR(document) WHERE r.gc_own
  WITH r, m.key AS one, n.key AS other
  WITH r, one, other, row[1][one + '\t' + other] AS gcd
  FOREACH (_ IN CASE WHEN gcd IS NULL THEN [] ELSE [1] END | SET r.gcd = gcd)
  RETURN collect([one, other, r.gcd, r.bb]) AS edges
}
RETURN collect([row[0], edges]) AS networks
