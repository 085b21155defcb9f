// What was computed from these documents' text; with $all, people's and models' answers too.
UNWIND $ids AS id
MATCH (d:Document {gc_id: id}) USING INDEX SEEK d:Document(gc_id)
CALL (d) {
  MATCH (d)-[r:TAGGED|TEXT_TAGGED|GUESS|ABOUT|NOT_ABOUT|ANSWERED|MODEL_ANSWER {gc_own: true}]->() RETURN r
  UNION ALL
  MATCH (d)-[:TEXT_OF {gc_own: true}]->()-[r:TAGGED {gc_copy: true}]->() RETURN r
}
WITH r WHERE $all OR r:GUESS OR r.method <> 'user'
RETURN collect(r) AS edges
