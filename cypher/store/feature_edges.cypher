UNWIND $ids AS id
MATCH (c:Category {gc_taxonomy: $taxonomy, id: id}) USING INDEX SEEK c:Category(gc_taxonomy, id)
WITH *
MATCH (c)-[r:FEATURE {gc_own: true}]->()
RETURN collect(r) AS edges
