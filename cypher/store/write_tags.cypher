UNWIND $rows AS row
MATCH (d:Document {id: row.id})
CALL (d, row) {
  MATCH (c:Category {taxonomy: $taxonomy, id: row.guess})
  CREATE (d)-[:GUESS]->(c)
}
WITH d, row
UNWIND range(1, size(row.tags)) AS rank
WITH d, rank, row.tags[rank - 1] AS tag
MATCH (c:Category {taxonomy: $taxonomy, id: tag[0]})
CREATE (d)-[:TAGGED {rank: rank, confidence: tag[1], method: tag[2]}]->(c)
