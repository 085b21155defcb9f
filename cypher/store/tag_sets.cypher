// Documents with the same tags are counted together, so roll-ups need not read each one.
MATCH (d:Document)-[t:TAGGED|TEXT_TAGGED {gc_own: true}]->(c:Category {gc_taxonomy: $taxonomy})
WITH d, collect(c.id) AS ids
RETURN ids, count(*) AS documents
