// Documents whose best tag has the least confidence.
// :param {taxonomy: null, limit: 25}
MATCH (d:Document)-[t:TAGGED|TEXT_TAGGED {gc_own: true, rank: 1}]->(c:Category)
WHERE c.gc_taxonomy = coalesce($taxonomy, c.gc_taxonomy) AND t.method <> 'user'
WITH d, c, t ORDER BY t.confidence, d.id LIMIT $limit
RETURN d.id AS id, d.title AS title, c.path AS tag, t.confidence AS confidence
