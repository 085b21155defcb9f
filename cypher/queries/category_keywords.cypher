// A branch's keywords: how many of its documents mention each, and its weight in the profile.
// :param {category: "Science", taxonomy: null, limit: 25}
MATCH (top:Category)
WHERE $category IN [top.id, top.path, top.name] AND top.gc_taxonomy = coalesce($taxonomy, top.gc_taxonomy)
CALL (top) {
  MATCH (top)-[f:FEATURE {gc_own: true}]->(k) RETURN k, f.propagated AS weight, 0 AS documents
  UNION ALL
  MATCH (top)<-[:CHILD_OF*0.. {gc_own: true}]-(c)
  WITH DISTINCT c
  MATCH (c)<-[:TAGGED {gc_own: true}]-(d)
  WITH DISTINCT d
  MATCH (d)-[:MENTIONS {gc_own: true}]->(k)
  RETURN k, 0.0 AS weight, count(*) AS documents
}
RETURN k.name AS keyword, sum(documents) AS documents, max(weight) AS weight
ORDER BY documents DESC, weight DESC, keyword LIMIT $limit
