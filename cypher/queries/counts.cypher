// Documents in each category, rolled up the tree. A document counts once in each.
// :param {taxonomy: null, limit: 100}
MATCH (top:Category) WHERE top.gc_taxonomy = coalesce($taxonomy, top.gc_taxonomy)
CALL (top) {
  MATCH (top)<-[:CHILD_OF*0.. {gc_own: true}]-(c)
  WITH DISTINCT c
  MATCH (c)<-[:TAGGED|TEXT_TAGGED {gc_own: true}]-(d)
  RETURN count(DISTINCT d) AS documents
}
WITH top, documents WHERE documents > 0
RETURN top.path AS path, documents, COUNT { (top)<-[:TAGGED|TEXT_TAGGED {gc_own: true}]-() } AS directly
ORDER BY documents DESC, path LIMIT $limit
