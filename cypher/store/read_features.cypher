UNWIND $ids AS id
MATCH (c:Category {gc_taxonomy: $taxonomy, id: id}) USING INDEX SEEK c:Category(gc_taxonomy, id)
RETURN id, COLLECT {
  MATCH (c)-[f:FEATURE {gc_own: true}]->(k) WHERE f.propagated > 0
  RETURN [k.key, k.name, f.propagated] ORDER BY f.propagated DESC, k.key LIMIT $limit
} AS terms
