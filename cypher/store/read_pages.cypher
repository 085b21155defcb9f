MATCH (c:Category {gc_taxonomy: $taxonomy}) WHERE c.id IS NOT NULL AND c.pages IS NOT NULL
RETURN c.id AS id, c.pages AS pages, c.page_titles AS titles
