// Pairs of categories that share documents.
// :param {taxonomy: null, limit: 25}
MATCH (d:Document) WHERE COUNT { (d)-[:TAGGED]->() } > 1
WITH [(d)-[:TAGGED]->(c) WHERE c.taxonomy = coalesce($taxonomy, c.taxonomy) | c.path] AS paths
UNWIND paths AS category
UNWIND [path IN paths WHERE path > category] AS other
RETURN category, other, count(*) AS documents
ORDER BY documents DESC, category, other LIMIT $limit
