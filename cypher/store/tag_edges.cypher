UNWIND $ids AS id
MATCH (d:Document {gc_id: id}) USING INDEX SEEK d:Document(gc_id)
CALL (d) {
  MATCH (d)-[r:TAGGED|TEXT_TAGGED|GUESS {gc_own: true}]->(c) RETURN r, c
  UNION ALL
  MATCH (d)-[:TEXT_OF {gc_own: true}]->()-[r:TAGGED {gc_copy: true}]->(c) RETURN r, c
}
WITH r WHERE c.gc_taxonomy = coalesce($taxonomy, c.gc_taxonomy)
RETURN collect(r) AS edges
