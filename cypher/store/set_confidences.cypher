// For documents that keep their tags. A row is an id, and the confidences by category.
UNWIND $rows AS row
MATCH (d:Document {gc_id: row[0]}) USING INDEX SEEK d:Document(gc_id)
WITH *
MATCH (d)-[t:TAGGED|TEXT_TAGGED {gc_own: true}]->(c) WHERE c.gc_taxonomy = $taxonomy
SET t.confidence = row[1][c.id]
