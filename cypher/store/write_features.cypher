UNWIND $rows AS row
MATCH (c:Category {gc_taxonomy: $taxonomy, id: row.id}) USING INDEX SEEK c:Category(gc_taxonomy, id)
SET c.pages = row.pages, c.page_titles = row.titles
WITH c, row
UNWIND row.terms AS term
MATCH (k:Keyword {gc_key: term[0]}) USING INDEX SEEK k:Keyword(gc_key)
CREATE (c)-[:FEATURE {gc_own: true, own: term[1], propagated: CASE WHEN row.leaf THEN term[1] ELSE 0.0 END}]->(k)
