MATCH (d)-[a:MODEL_ANSWER {gc_own: true}]->(target)
WHERE coalesce(target.gc_taxonomy, target.gc_name) = $taxonomy
WITH d.gc_id AS id, a ORDER BY a.gc_part
WITH id, a.model AS model, collect(a.gc_part) AS about, head(collect(a)) AS a ORDER BY id, model
RETURN collect([id, model, about, a.gc_test, a.failure, a.gc_categories]) AS answers
