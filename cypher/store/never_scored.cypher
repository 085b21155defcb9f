MATCH (d:Document {gc_new: true}) USING INDEX SEEK d:Document(gc_new)
WITH d LIMIT $limit
RETURN collect(d.gc_id) AS ids
