CALL db.index.vector.queryNodes($index, $limit, $vector) YIELD node AS d, score
WHERE d.gc_embedded = $embedder
RETURN collect([d.gc_id, 2 * score - 1]) AS nearest
