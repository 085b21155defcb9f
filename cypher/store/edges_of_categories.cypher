// Up to $limit of graphcat's edges at these categories, so that a large branch can go in batches.
UNWIND $ids AS id
MATCH (c:Category {gc_taxonomy: $taxonomy, id: id}) USING INDEX SEEK c:Category(gc_taxonomy, id)
WITH *
MATCH (c)-[r:TAGGED|GUESS|ABOUT|NOT_ABOUT|ANSWERED|MODEL_ANSWER|FEATURE|CHILD_OF|TOP {gc_own: true}]-()
WHERE $all OR r:FEATURE OR r:GUESS OR r.method <> 'user'
WITH DISTINCT r LIMIT $limit
RETURN collect(r) AS edges
