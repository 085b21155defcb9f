MATCH (d:Document) WHERE d.gc_id IS NOT NULL
WITH d, [(d)-[:TEXT_OF {gc_own: true}]->(node) | elementId(node)][0] AS node
WHERE node IS NOT NULL OR d.gc_place = $place
RETURN collect([d.gc_id, node]) AS pairs
