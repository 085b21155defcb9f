UNWIND $ids AS id
CALL (id) {
  MATCH (d:Document {id: id}) USING INDEX SEEK d:Document(id)
  WITH *
  MATCH (d)-[r:MENTIONS]->() WHERE r.weight IS NOT NULL RETURN r
  UNION ALL
  MATCH ()-[r:NEAR {document: id}]->() USING INDEX SEEK r:NEAR(document) RETURN r
}
RETURN collect(elementId(r)) AS edges
