// A branch's keywords, the most telling first, with their documents and weights in its profile.
// :param {category: "Science", taxonomy: null, limit: 25}
MATCH (top:Category)
WHERE $category IN [top.id, top.path, top.name] AND top.gc_taxonomy = coalesce($taxonomy, top.gc_taxonomy)
CALL (top) {
  MATCH (top)-[f:FEATURE {gc_own: true}]->(k) RETURN k, f.propagated AS weight, 0 AS documents
  UNION ALL
  MATCH (top)<-[:CHILD_OF*0.. {gc_own: true}]-(c)
  WITH DISTINCT c
  MATCH (c)<-[:TAGGED|TEXT_TAGGED {gc_own: true}]-(d)
  WITH DISTINCT d
  MATCH (d)-[:MENTIONS {gc_own: true}]->(k)
  RETURN k, 0.0 AS weight, count(*) AS documents
}
WITH k, top.gc_keywords AS best, sum(documents) AS documents, max(weight) AS weight
WHERE documents > 0 OR best IS NULL
WITH k, documents, weight, [at IN range(0, coalesce(size(best), 0)) WHERE best[at] = k.key][0] AS rank
ORDER BY rank, documents DESC, weight DESC, k.name LIMIT $limit
RETURN k.name AS keyword, documents, weight
