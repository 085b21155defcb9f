// One document's keyword network: each pair, with its distance and its share of neighbours.
// :param {id: "a17", limit: 100}
MATCH (a)-[n:NEAR {gc_own: true, document: $id}]->(b)
RETURN a.name AS keyword, b.name AS other, n.gcd AS gcd, n.bb AS bb
ORDER BY gcd, keyword, other LIMIT $limit
