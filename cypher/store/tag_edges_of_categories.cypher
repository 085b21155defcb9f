UNWIND $ids AS id
MATCH (c:Category {taxonomy: $taxonomy, id: id}) USING INDEX SEEK c:Category(taxonomy, id)
WITH *
MATCH (c)<-[r:TAGGED|GUESS|ABOUT|NOT_ABOUT]-(d)
WHERE d.gc_hash IS NOT NULL AND (NOT r:TAGGED OR r.method IS NOT NULL)
RETURN collect(elementId(r)) AS edges
