MATCH (c:Category {gc_taxonomy: $taxonomy}) WHERE c.id IS NOT NULL
RETURN sum(COUNT { (c)<-[:TAGGED]-() }) AS edges
