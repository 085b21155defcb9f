// Documents with the same tags are counted together, so roll-ups need not read each one.
MATCH (d:Document)-[t:TAGGED]->(c:Category {taxonomy: $taxonomy}) WHERE t.method IS NOT NULL
WITH d, collect(c.id) AS ids
RETURN ids, count(*) AS documents
