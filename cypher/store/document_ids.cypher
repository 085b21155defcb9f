MATCH (d:Document) USING INDEX SEEK d:Document(id) WHERE d.id > $after AND d.gc_hash IS NOT NULL
RETURN d.id AS id ORDER BY id LIMIT $limit
