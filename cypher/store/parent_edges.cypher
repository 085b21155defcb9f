UNWIND $ids AS id
MATCH (c:Category {taxonomy: $taxonomy, id: id})
CALL (c) {
  MATCH (c)-[r:CHILD_OF]->(p:Category {taxonomy: $taxonomy}) WHERE p.level IS NOT NULL RETURN r
  UNION ALL
  MATCH (c)<-[r:TOP]-(:Taxonomy {name: $taxonomy}) RETURN r
}
RETURN elementId(r) AS edge
