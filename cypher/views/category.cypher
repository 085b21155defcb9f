MATCH (c:Category {taxonomy: $taxonomy, id: $id})
CALL (c) {
  MATCH path = (c)-[:CHILD_OF]-() RETURN path LIMIT 15
  UNION
  MATCH tag = (c)<-[:CHILD_OF*0..]-()<-[t:TAGGED]-(d)
  WITH tag, d ORDER BY t.confidence DESC LIMIT 10
  UNWIND [tag] + [best = (d)-[:MENTIONS {weight: 1}]->() | best][..1] AS path RETURN path
}
RETURN path
