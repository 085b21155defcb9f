MATCH (d:Document {gc_id: $id})
CALL (d) {
  MATCH path = (d)-[:TAGGED|TEXT_TAGGED {gc_own: true}]->()-[:CHILD_OF*0..2 {gc_own: true}]->() RETURN path LIMIT 12
  UNION
  MATCH path = (d)-[:MENTIONS|TEXT_OF*0..1 {gc_own: true}]->() RETURN path
  UNION
  MATCH path = ()-[:NEAR {gc_own: true, document: $id}]->() RETURN path
}
RETURN path
