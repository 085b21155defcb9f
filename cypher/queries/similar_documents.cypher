// The documents that are closest to this one in meaning, with the keywords that they share.
// :param {id: "a17", index: null, limit: 10}
MATCH (d:Document {gc_id: $id})
CALL (d) {
  // The vector index is quicker. Without its name, every document is compared.
  WITH d WHERE $index IS NOT NULL AND d.embedding IS NOT NULL
  CALL db.index.vector.queryNodes($index, $limit + 200, d.embedding) YIELD node AS other RETURN other
  UNION
  WITH d WHERE $index IS NULL AND d.embedding IS NOT NULL
  MATCH (other:Document) WHERE other.gc_embedded = d.gc_embedded RETURN other
  UNION
  WITH d WHERE d.embedding IS NULL
  MATCH (d)-[:MENTIONS {gc_own: true}]->()<-[:MENTIONS {gc_own: true}]-(other) RETURN other
}
WITH d, other WHERE other <> d AND (d.embedding IS NULL OR other.gc_embedded = d.gc_embedded)
WITH d, other, 2 * vector.similarity.cosine(d.embedding, other.embedding) - 1 AS similarity
ORDER BY similarity DESC,
  CASE WHEN similarity IS NULL THEN COUNT { (d)-[:MENTIONS]->()<-[:MENTIONS]-(other) } END DESC, other.id
LIMIT $limit
RETURN other.id AS id, other.title AS title, round(similarity, 3) AS similarity,
       [(d)-[:MENTIONS {gc_own: true}]->(k)<-[:MENTIONS {gc_own: true}]-(other) | k.name] AS keywords
