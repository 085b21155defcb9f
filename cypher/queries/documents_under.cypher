// Documents tagged with a category or anything below it, surest first.
// :param {category: "Science", taxonomy: null, limit: 25}
MATCH (top:Category)
WHERE $category IN [top.id, top.path, top.name] AND top.gc_taxonomy = coalesce($taxonomy, top.gc_taxonomy)
MATCH (top)<-[:CHILD_OF*0.. {gc_own: true}]-(c)
WITH DISTINCT c
MATCH (c)<-[t:TAGGED|TEXT_TAGGED {gc_own: true}]-(d:Document)
WITH d, max(t.confidence) AS confidence, collect(c.path) AS tags
ORDER BY confidence DESC, d.id LIMIT $limit
RETURN d.id AS id, d.title AS title, tags, confidence
