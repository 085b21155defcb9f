// Among $ids, or among all documents where that is null.
CALL () {
  UNWIND $ids AS id
  MATCH (d:Document {gc_id: id}) USING INDEX SEEK d:Document(gc_id) RETURN d
  UNION ALL
  WITH 1 AS all WHERE $ids IS NULL
  MATCH (d:Document) RETURN d
}
WITH d WHERE d.gc_embedded = $embedder
WITH d.gc_id AS id, 2 * vector.similarity.cosine(d.embedding, $vector) - 1 AS cosine
ORDER BY cosine DESC, id LIMIT $limit
RETURN collect([id, cosine]) AS nearest
