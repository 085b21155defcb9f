UNWIND $ids AS id
MATCH (m)-[r:NEAR {gc_own: true, document: id}]->(n) USING INDEX SEEK r:NEAR(document)
WITH id, collect([m.key, n.key, r.gcd, r.bb]) AS edges
RETURN collect([id, edges]) AS networks
