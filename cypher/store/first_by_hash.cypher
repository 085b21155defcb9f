MATCH (d:Document) USING INDEX SEEK d:Document(gc_hash) WHERE d.gc_hash > ''
WITH d ORDER BY d.gc_hash LIMIT $limit
RETURN collect([d.gc_id, d.gc_hash]) AS pairs
