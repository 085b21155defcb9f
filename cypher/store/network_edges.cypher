UNWIND $ids AS id
CALL (id) {
  MATCH (:Document {id: id})-[r:MENTIONS]->(:Keyword) WHERE r.weight IS NOT NULL RETURN r
  UNION ALL
  MATCH ()-[r:NEAR {document: id}]->() RETURN r
}
RETURN elementId(r) AS edge
