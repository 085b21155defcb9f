// Documents with no tag, and what graphcat would guess.
// :param {taxonomy: null, limit: 25}
MATCH (d:Document) WHERE d.gc_id IS NOT NULL
  AND NOT EXISTS { (d)-[:TAGGED|TEXT_TAGGED {gc_own: true}]->(c) WHERE c.gc_taxonomy = coalesce($taxonomy, c.gc_taxonomy) }
WITH d ORDER BY d.id LIMIT $limit
RETURN d.id AS id, d.title AS title,
       [(d)-[:GUESS {gc_own: true}]->(c) WHERE c.gc_taxonomy = coalesce($taxonomy, c.gc_taxonomy) | c.path][0] AS guess
