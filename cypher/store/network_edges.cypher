UNWIND $ids AS id
CALL (id) {
  MATCH (d:Document {gc_id: id}) USING INDEX SEEK d:Document(gc_id)
  WITH *
  MATCH (d)-[r:MENTIONS {gc_own: true}]->() RETURN r
  UNION ALL
  MATCH ()-[r:NEAR {gc_own: true, document: id}]->() USING INDEX SEEK r:NEAR(document) RETURN r
}
RETURN collect(r) AS edges
