// Wetzker's equation 2 for parents of one level: a category's own vector plus its children's
// propagated vectors, cut to the heaviest terms and scaled to unit length.
UNWIND $ids AS id
MATCH (c:Category {gc_taxonomy: $taxonomy, id: id}) USING INDEX SEEK c:Category(gc_taxonomy, id)
CALL (c) {
  CALL (c) {
    MATCH (c)-[f:FEATURE {gc_own: true}]->(k) WHERE f.own > 0 RETURN k, f.own AS weight, f AS own
    UNION ALL
    MATCH (c)<-[:CHILD_OF {gc_own: true}]-()-[f:FEATURE {gc_own: true}]->(k) RETURN k, f.propagated AS weight, null AS own
  }
  WITH k, round(sum(weight), 9) AS weight, head(collect(own)) AS own WHERE weight > 0
  WITH k, weight, own ORDER BY weight DESC, k.key LIMIT $keep
  WITH collect({k: k, weight: weight, own: own}) AS terms, sqrt(sum(weight * weight)) AS length
  UNWIND terms AS term
  WITH term.k AS k, term.own AS own, round(term.weight / length, 6) AS weight
  FOREACH (_ IN CASE WHEN own IS NULL THEN [1] ELSE [] END |
    CREATE (c)-[:FEATURE {gc_own: true, own: 0.0, propagated: weight}]->(k))
  SET own.propagated = weight
}
