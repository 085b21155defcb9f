// The keywords that the surest documents of each category have most.
MATCH (c:Category {gc_taxonomy: $taxonomy}) WHERE c.id IS NOT NULL
WITH c, COLLECT {
  MATCH (c)<-[t:TAGGED|TEXT_TAGGED {gc_own: true}]-(d) RETURN d ORDER BY t.confidence DESC, d.gc_id
} AS documents
WHERE size(documents) > 0
RETURN c.id AS id, size(documents) AS size, COLLECT {
  UNWIND documents[..$documents] AS d
  MATCH (d)-[m:MENTIONS {gc_own: true}]->(k)
  WITH k, count(*) AS used, round(sum(m.weight), 4) AS weight
  RETURN [k.key, k.name, used, k.hits] ORDER BY used DESC, weight DESC, k.key LIMIT $keywords
} AS keywords
