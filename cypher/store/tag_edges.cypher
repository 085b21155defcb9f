UNWIND $ids AS id
MATCH (d:Document {gc_id: id}) USING INDEX SEEK d:Document(gc_id)
WITH *
MATCH (d)-[r:TAGGED|GUESS {gc_own: true}]->(c) WHERE c.gc_taxonomy = $taxonomy
RETURN collect(r) AS edges
