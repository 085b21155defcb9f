UNWIND $rows AS row
MATCH (m)-[r:NEAR {gc_own: true, document: row[0]}]->(n) USING INDEX SEEK r:NEAR(document)
WITH r, row[1][m.key + '\t' + n.key] AS gcd WHERE r.gcd <> gcd
SET r.gcd = gcd
