UNWIND $ids AS id
MATCH (c:Category {taxonomy: $taxonomy, id: id}) USING INDEX SEEK c:Category(taxonomy, id)
RETURN id, COLLECT {
  MATCH (c)-[f:FEATURE]->(k) WHERE f.propagated > 0
  RETURN [k.key, k.name, f.propagated] ORDER BY f.propagated DESC, k.key LIMIT $limit
} AS terms
