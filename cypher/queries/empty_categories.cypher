// Categories with no document, in them or below them.
// :param {taxonomy: null, limit: 100}
MATCH (top:Category) WHERE top.gc_taxonomy = coalesce($taxonomy, top.gc_taxonomy)
CALL (top) {
  MATCH (top)<-[:CHILD_OF*0.. {gc_own: true}]-(c)
  WITH DISTINCT c
  RETURN sum(CASE WHEN EXISTS { (c)<-[:TAGGED|TEXT_TAGGED {gc_own: true}]-() } THEN 1 ELSE 0 END) AS used
}
WITH top, used WHERE used = 0
RETURN top.path AS path ORDER BY path LIMIT $limit
