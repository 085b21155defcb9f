// Where a document is the text of a user's node, the TAGGED edges start at that node. The document
// has them as TEXT_TAGGED, so that no query counts them twice.
UNWIND $rows AS row
MATCH (d:Document {gc_id: row.id}) USING INDEX SEEK d:Document(gc_id)
CALL (d, row) {
  MATCH (c:Category {gc_taxonomy: $taxonomy, id: row.guess}) USING INDEX SEEK c:Category(gc_taxonomy, id)
  CREATE (d)-[:GUESS {gc_own: true}]->(c)
}
WITH d, row, [(d)-[:TEXT_OF {gc_own: true}]->(node) | node] AS nodes
UNWIND range(1, size(row.tags)) AS rank
WITH d, nodes, rank, row.tags[rank - 1] AS tag
MATCH (c:Category {gc_taxonomy: $taxonomy, id: tag[0]}) USING INDEX SEEK c:Category(gc_taxonomy, id)
FOREACH (_ IN CASE WHEN size(nodes) = 0 THEN [1] ELSE [] END |
  CREATE (d)-[:TAGGED {gc_own: true, rank: rank, confidence: tag[1], method: tag[2]}]->(c))
FOREACH (node IN nodes |
  CREATE (d)-[:TEXT_TAGGED {gc_own: true, rank: rank, confidence: tag[1], method: tag[2]}]->(c),
         (node)-[:TAGGED {gc_copy: true, rank: rank, confidence: tag[1], method: tag[2]}]->(c))
