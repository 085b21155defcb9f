UNWIND $ids AS id
MATCH (d:Document {id: id}) USING INDEX SEEK d:Document(id)
WITH *
MATCH (d)-[r:ABOUT|NOT_ABOUT]->(c) WHERE c.taxonomy = $taxonomy
RETURN collect(elementId(r)) AS edges
