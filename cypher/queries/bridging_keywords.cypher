// Keywords that documents of two branches both mention, with the count on each side.
// :param {category: "Science", other: "Health", taxonomy: null, limit: 25}
UNWIND [0, 1] AS side
MATCH (top:Category)
WHERE [$category, $other][side] IN [top.id, top.path, top.name]
  AND top.gc_taxonomy = coalesce($taxonomy, top.gc_taxonomy)
MATCH (top)<-[:CHILD_OF*0.. {gc_own: true}]-(c)
WITH DISTINCT side, c
MATCH (c)<-[:TAGGED|TEXT_TAGGED {gc_own: true}]-(d)
WITH DISTINCT side, d
MATCH (d)-[:MENTIONS {gc_own: true}]->(k)
WITH k, sum(1 - side) AS here, sum(side) AS there WHERE here > 0 AND there > 0
RETURN k.name AS keyword, here AS in_category, there AS in_other
ORDER BY 1.0 * here * there / (here + there) DESC, keyword LIMIT $limit
