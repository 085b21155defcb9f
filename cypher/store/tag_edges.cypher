UNWIND $ids AS id
MATCH (d:Document {id: id}) USING INDEX SEEK d:Document(id)
WITH *
MATCH (d)-[r:TAGGED|GUESS]->(c) WHERE c.taxonomy = $taxonomy AND (r:GUESS OR r.method IS NOT NULL)
RETURN collect(elementId(r)) AS edges
