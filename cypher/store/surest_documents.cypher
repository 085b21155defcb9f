UNWIND $ids AS id
MATCH (c:Category {gc_taxonomy: $taxonomy, id: id}) USING INDEX SEEK c:Category(gc_taxonomy, id)
WITH *
MATCH (c)<-[t:TAGGED {gc_own: true}]-(d)
RETURN d.gc_id AS id, max(t.confidence) AS confidence ORDER BY confidence DESC, id LIMIT $limit
