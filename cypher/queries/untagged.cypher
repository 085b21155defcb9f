// Documents with no tag, and what graphcat would guess.
// :param {taxonomy: null, limit: 25}
MATCH (d:Document)
WHERE NOT EXISTS { (d)-[:TAGGED]->(c) WHERE c.taxonomy = coalesce($taxonomy, c.taxonomy) }
WITH d ORDER BY d.id LIMIT $limit
RETURN d.id AS id, d.title AS title,
       [(d)-[:GUESS]->(c) WHERE c.taxonomy = coalesce($taxonomy, c.taxonomy) | c.path][0] AS guess
