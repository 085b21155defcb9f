// Follows a statement that collects `edges`. One on which a user has set a property lives on as
// KEPT, until it is computed again.
CALL (edges) {
  UNWIND edges AS r
  WITH r, startNode(r) AS a, endNode(r) AS b
  FOREACH (_ IN CASE WHEN any(key IN keys(r) WHERE NOT key IN $own[type(r)] + 'gc_own')
                 THEN [1] ELSE [] END |
    CREATE (a)-[kept:KEPT]->(b)
    SET kept = properties(r), kept.gc_was = type(r), kept.gc_own = null, kept.gc_copy = null)
  DELETE r
}
RETURN size(edges) AS dropped
