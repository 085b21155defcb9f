UNWIND $rows AS row
MATCH (d:Document {gc_id: row.id}) USING INDEX SEEK d:Document(gc_id)
CALL (d, row) {
  MATCH (c:Category {gc_taxonomy: $taxonomy, id: row.guess}) USING INDEX SEEK c:Category(gc_taxonomy, id)
  CREATE (d)-[:GUESS {gc_own: true}]->(c)
}
WITH d, row
UNWIND range(1, size(row.tags)) AS rank
WITH d, rank, row.tags[rank - 1] AS tag
MATCH (c:Category {gc_taxonomy: $taxonomy, id: tag[0]}) USING INDEX SEEK c:Category(gc_taxonomy, id)
CREATE (d)-[:TAGGED {gc_own: true, rank: rank, confidence: tag[1], method: tag[2]}]->(c)
