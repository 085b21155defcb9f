UNWIND $rows AS row
MATCH (d:Document {gc_id: row.id}) USING INDEX SEEK d:Document(gc_id)
CALL (d, row) {
  UNWIND range(0, size(row.keys) - 1) AS i
  MATCH (k:Keyword {gc_key: row.keys[i]}) USING INDEX SEEK k:Keyword(gc_key)
  CREATE (d)-[:MENTIONS {gc_own: true}]->(k)
  WITH k, i ORDER BY i
  RETURN collect(k) AS keywords
}
UNWIND row.edges AS edge
WITH row, edge, keywords[edge[0]] AS m, keywords[edge[1]] AS n
CREATE (m)-[:NEAR {gc_own: true, document: row.id, gcd: edge[2], bb: edge[3]}]->(n)
