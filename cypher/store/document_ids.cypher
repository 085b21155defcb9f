MATCH (d:Document) USING INDEX SEEK d:Document(gc_id) WHERE d.gc_id > $after
RETURN d.gc_id AS id ORDER BY id LIMIT $limit
