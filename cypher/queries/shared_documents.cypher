// Pairs of categories that share documents.
// :param {taxonomy: null, limit: 25}
MATCH (d:Document) WHERE COUNT { (d)-[:TAGGED|TEXT_TAGGED {gc_own: true}]->() } > 1
WITH [(d)-[:TAGGED|TEXT_TAGGED {gc_own: true}]->(c) WHERE c.gc_taxonomy = coalesce($taxonomy, c.gc_taxonomy) | c.path] AS paths
UNWIND paths AS category
UNWIND [path IN paths WHERE path > category] AS other
RETURN category, other, count(*) AS documents
ORDER BY documents DESC, category, other LIMIT $limit
