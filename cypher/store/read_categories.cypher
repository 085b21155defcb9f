MATCH (c:Category {gc_taxonomy: $taxonomy}) WHERE c.id IS NOT NULL
RETURN c.id AS id, c.name AS name, c.description AS description, c.synonyms AS synonyms,
       c.examples AS examples, c.matched_as AS matched_as, c.gc_edits AS edits,
       [(c)-[:CHILD_OF {gc_own: true}]->(p) | p.id] AS parents
