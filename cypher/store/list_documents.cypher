MATCH (d:Document) USING INDEX SEEK d:Document(gc_id) WHERE d.gc_id > $after
WITH d ORDER BY d.gc_id LIMIT $limit
RETURN collect([d.gc_id, d.gc_hash, d.gc_length, d.gc_embedded, d.gc_keywords, d.gc_scored]) AS entries
