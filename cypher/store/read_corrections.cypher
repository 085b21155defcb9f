CALL () {
  MATCH (d)-[r:ABOUT]->(c) RETURN d, r, c
  UNION ALL
  MATCH (d)-[r:NOT_ABOUT]->(c) RETURN d, r, c
}
WITH d, r, c WHERE c.taxonomy = $taxonomy AND c.level IS NOT NULL AND d.gc_hash IS NOT NULL
RETURN d.id AS id, c.id AS category, r:ABOUT AS about, r.only AS only ORDER BY id, category
