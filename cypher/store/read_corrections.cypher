CALL () {
  MATCH (d)-[r:ABOUT {gc_own: true}]->(c) RETURN d, r, c
  UNION ALL
  MATCH (d)-[r:NOT_ABOUT {gc_own: true}]->(c) RETURN d, r, c
  UNION ALL
  MATCH (d)-[r:ANSWERED {gc_own: true}]->(c) RETURN d, r, c
}
WITH d, r, c WHERE c.gc_taxonomy = $taxonomy
RETURN d.gc_id AS id, c.id AS category, r:ABOUT AS about, r.only AS only, r.gc_given AS given
ORDER BY id, category
