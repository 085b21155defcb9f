UNWIND $ids AS id
MATCH (c:Category {gc_taxonomy: $taxonomy, id: id}) USING INDEX SEEK c:Category(gc_taxonomy, id)
RETURN id, COLLECT {
  UNWIND c.gc_keywords AS key
  MATCH (k:Keyword {gc_key: key}) USING INDEX SEEK k:Keyword(gc_key) RETURN k.name
} AS names
