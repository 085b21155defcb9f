// Up to $limit of graphcat's edges at these categories, so that a large branch can go in batches.
UNWIND $ids AS id
MATCH (c:Category {gc_taxonomy: $taxonomy, id: id}) USING INDEX SEEK c:Category(gc_taxonomy, id)
WITH *
MATCH (c)-[r:TAGGED|TEXT_TAGGED|GUESS|ABOUT|NOT_ABOUT|ANSWERED|MODEL_ANSWER|FEATURE|CHILD_OF|TOP]-()
WHERE coalesce(r.gc_own, r.gc_copy) = true AND ($all OR r:FEATURE OR r:GUESS OR r.method <> 'user')
WITH DISTINCT r LIMIT $limit
RETURN collect(r) AS edges
