UNWIND $rows AS row
MATCH (d:Document {id: row.id}) USING INDEX SEEK d:Document(id)
SET d.gc_keywords = $stamp
WITH d, row
CALL (d, row) {
  UNWIND range(0, size(row.keys) - 1) AS i
  MATCH (k:Keyword {key: row.keys[i]}) USING INDEX SEEK k:Keyword(key)
  CREATE (d)-[:MENTIONS {weight: row.weights[i]}]->(k)
  WITH k, i ORDER BY i
  RETURN collect(k) AS keywords
}
UNWIND row.edges AS edge
WITH row, edge, keywords[edge[0]] AS m, keywords[edge[1]] AS n
CREATE (m)-[:NEAR {document: row.id, gcd: edge[2], bb: edge[3]}]->(n)
