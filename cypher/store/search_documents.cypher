// One row, as a list comes over the wire much faster than a row for each match.
CALL db.index.fulltext.queryNodes('document_text', $query) YIELD node AS d, score
WITH d.gc_id AS id, score WHERE id IS NOT NULL
WITH id ORDER BY score DESC, id
RETURN collect(id) AS ids
