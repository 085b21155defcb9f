MATCH (d:Document {id: $id})
CALL (d) {
  MATCH path = (d)-[:TAGGED]->()-[:CHILD_OF*0..2]->() RETURN path LIMIT 12
  UNION
  MATCH path = (d)-[:MENTIONS*0..1]->() RETURN path
  UNION
  MATCH path = ()-[:NEAR {document: $id}]->() RETURN path
}
RETURN path
