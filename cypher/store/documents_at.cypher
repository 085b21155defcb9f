UNWIND $ids AS id
MATCH (c:Category {gc_taxonomy: $taxonomy, id: id}) USING INDEX SEEK c:Category(gc_taxonomy, id)
WITH *
MATCH (c)<-[:TAGGED|TEXT_TAGGED|GUESS {gc_own: true}]-(d)
RETURN collect(DISTINCT d.gc_id) AS ids
