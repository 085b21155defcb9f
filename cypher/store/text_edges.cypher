// What was computed from these documents' text; with $all, people's decisions too.
UNWIND $ids AS id
MATCH (d:Document {id: id}) USING INDEX SEEK d:Document(id)
WITH *
MATCH (d)-[r:TAGGED|GUESS|ABOUT|NOT_ABOUT]->(c)
WHERE c.taxonomy IS NOT NULL AND ($all OR r:GUESS OR r.method <> 'user')
RETURN collect(elementId(r)) AS edges
