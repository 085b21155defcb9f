UNWIND $pairs AS pair
MATCH (d:Document {gc_id: pair[0]}) USING INDEX SEEK d:Document(gc_id)
WITH *
MATCH (d)-[r:MODEL_ANSWER {gc_own: true, model: pair[1]}]->(target)
WHERE coalesce(target.gc_taxonomy, target.gc_name) = $taxonomy
RETURN collect(r) AS edges
