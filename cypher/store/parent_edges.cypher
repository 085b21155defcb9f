UNWIND $ids AS id
MATCH (c:Category {gc_taxonomy: $taxonomy, id: id}) USING INDEX SEEK c:Category(gc_taxonomy, id)
CALL (c) {
  MATCH (c)-[r:CHILD_OF {gc_own: true}]->() RETURN r
  UNION ALL
  MATCH (c)<-[r:TOP {gc_own: true}]-() RETURN r
}
RETURN collect(r) AS edges
