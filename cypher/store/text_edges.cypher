// What was computed from these documents' text; with $all, people's and models' answers too.
UNWIND $ids AS id
MATCH (d:Document {gc_id: id}) USING INDEX SEEK d:Document(gc_id)
WITH *
MATCH (d)-[r:TAGGED|GUESS|ABOUT|NOT_ABOUT|ANSWERED|MODEL_ANSWER {gc_own: true}]->(c)
WHERE $all OR r:GUESS OR r.method <> 'user'
RETURN collect(r) AS edges
