UNWIND $ids AS id
MATCH (m)-[r:NEAR {document: id}]->(n)
RETURN id, collect([m.key, n.key, r.gcd, r.bb]) AS edges
