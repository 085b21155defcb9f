MATCH (c:Category {taxonomy: $taxonomy, id: $id})
CALL (c) {
  MATCH path = (c)-[:CHILD_OF]-() RETURN path LIMIT 15
  UNION
  MATCH path = (c)<-[:CHILD_OF*0..]-()<-[t:TAGGED]-() RETURN path ORDER BY t.confidence DESC LIMIT 12
  UNION
  MATCH path = (c)-[f:FEATURE]->() RETURN path ORDER BY f.propagated DESC LIMIT 8
}
RETURN path
