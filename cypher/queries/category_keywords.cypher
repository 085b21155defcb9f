// A branch's keywords: how many of its documents mention each, and its weight in the profile.
// :param {category: "Science", taxonomy: null, limit: 25}
MATCH (top:Category)
WHERE $category IN [top.id, top.path, top.name] AND top.taxonomy = coalesce($taxonomy, top.taxonomy)
CALL (top) {
  MATCH (top)-[f:FEATURE]->(k) RETURN k, f.propagated AS weight, 0 AS documents
  UNION ALL
  MATCH (top)<-[:CHILD_OF*0..]-()<-[:TAGGED]-(d)
  WITH DISTINCT d
  MATCH (d)-[:MENTIONS]->(k)
  RETURN k, 0.0 AS weight, count(*) AS documents
}
RETURN k.name AS keyword, sum(documents) AS documents, max(weight) AS weight
ORDER BY documents DESC, weight DESC, keyword LIMIT $limit
