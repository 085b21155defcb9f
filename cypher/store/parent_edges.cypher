UNWIND $ids AS id
MATCH (c:Category {taxonomy: $taxonomy, id: id}) USING INDEX SEEK c:Category(taxonomy, id)
CALL (c) {
  MATCH (c)-[r:CHILD_OF]->(p:Category {taxonomy: $taxonomy}) WHERE p.level IS NOT NULL RETURN r
  UNION ALL
  MATCH (c)<-[r:TOP]-(:Taxonomy {name: $taxonomy}) RETURN r
}
RETURN collect(elementId(r)) AS edges
