// Categories with no document, in them or below them.
// :param {taxonomy: null, limit: 100}
MATCH (top:Category) WHERE top.taxonomy = coalesce($taxonomy, top.taxonomy)
  AND NOT EXISTS { (top)<-[:CHILD_OF*0..]-(c) WHERE EXISTS { (c)<-[:TAGGED]-() } }
RETURN top.path AS path ORDER BY path LIMIT $limit
