MATCH (c:Category {gc_taxonomy: $taxonomy, id: $id})
CALL (c) {
  MATCH path = (c)-[:CHILD_OF {gc_own: true}]-() RETURN path LIMIT 15
  UNION
  MATCH (c)<-[:CHILD_OF*0.. {gc_own: true}]-(below)
  WITH DISTINCT c, below
  MATCH tag = (below)<-[t:TAGGED|TEXT_TAGGED {gc_own: true}]-(d)
  WITH c, below, tag, d ORDER BY t.confidence DESC LIMIT 10
  MATCH route = ANY SHORTEST (c)<-[:CHILD_OF {gc_own: true}]-*(below)
  UNWIND [route, tag] + [best = (d)-[:MENTIONS {weight: 1}]->() | best][..1]
         + [link = (d)-[:TEXT_OF]->() | link] AS path
  RETURN path
}
RETURN path
