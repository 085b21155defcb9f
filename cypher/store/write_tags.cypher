UNWIND $rows AS row
MATCH (d:Document {id: row.id}) USING INDEX SEEK d:Document(id)
CALL (d, row) {
  MATCH (c:Category {taxonomy: $taxonomy, id: row.guess}) USING INDEX SEEK c:Category(taxonomy, id)
  CREATE (d)-[:GUESS]->(c)
}
WITH d, row
UNWIND range(1, size(row.tags)) AS rank
WITH d, rank, row.tags[rank - 1] AS tag
MATCH (c:Category {taxonomy: $taxonomy, id: tag[0]}) USING INDEX SEEK c:Category(taxonomy, id)
CREATE (d)-[:TAGGED {rank: rank, confidence: tag[1], method: tag[2]}]->(c)
