MATCH (t:Taxonomy {gc_name: $taxonomy})
UNWIND $rows AS row
MATCH (c:Category {gc_taxonomy: $taxonomy, id: row.id}) USING INDEX SEEK c:Category(gc_taxonomy, id)
FOREACH (_ IN CASE WHEN size(row.parents) = 0 THEN [1] ELSE [] END | CREATE (t)-[:TOP {gc_own: true}]->(c))
WITH c, row
UNWIND row.parents AS parent
MATCH (p:Category {gc_taxonomy: $taxonomy, id: parent}) USING INDEX SEEK p:Category(gc_taxonomy, id)
CREATE (c)-[:CHILD_OF {gc_own: true}]->(p)
