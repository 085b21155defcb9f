// The terms that weigh most in a category's profile, its descendants' included.
// :param {category: "Science", taxonomy: null, limit: 25}
MATCH (c:Category)
WHERE $category IN [c.id, c.path, c.name] AND c.taxonomy = coalesce($taxonomy, c.taxonomy)
MATCH (c)-[f:FEATURE]->(k:Keyword)
RETURN k.name AS keyword, f.propagated AS propagated, f.own AS own
ORDER BY propagated DESC, keyword LIMIT $limit
