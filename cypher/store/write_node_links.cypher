// The next classify tags these documents again, and so their nodes.
UNWIND $pairs AS pair
MATCH (d:Document {gc_id: pair[0]}) USING INDEX SEEK d:Document(gc_id)
REMOVE d.gc_scored
WITH d, pair
MATCH (node) WHERE elementId(node) = pair[1]
CREATE (d)-[:TEXT_OF {gc_own: true}]->(node)
