MATCH (d:Document) USING INDEX SEEK d:Document(gc_id) WHERE d.gc_id > $after
WITH d.gc_id AS id ORDER BY id LIMIT $limit
RETURN collect(id) AS ids
