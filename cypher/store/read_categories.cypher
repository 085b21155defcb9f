MATCH (c:Category {taxonomy: $taxonomy}) WHERE c.id IS NOT NULL AND c.level IS NOT NULL
RETURN c.id AS id, c.name AS name, c.description AS description, c.synonyms AS synonyms,
       [(c)-[:CHILD_OF]->(p:Category {taxonomy: $taxonomy}) WHERE p.level IS NOT NULL | p.id] AS parents
