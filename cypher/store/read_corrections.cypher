MATCH (d:Document)-[r:ABOUT|NOT_ABOUT]->(c:Category {taxonomy: $taxonomy})
WHERE c.level IS NOT NULL AND d.gc_hash IS NOT NULL
RETURN d.id AS id, c.id AS category, r:ABOUT AS about, r.only AS only ORDER BY id, category
