MATCH (t:Taxonomy {name: $taxonomy})
UNWIND $rows AS row
MATCH (c:Category {taxonomy: $taxonomy, id: row.id}) USING INDEX SEEK c:Category(taxonomy, id)
FOREACH (_ IN CASE WHEN size(row.parents) = 0 THEN [1] ELSE [] END | CREATE (t)-[:TOP]->(c))
WITH c, row
UNWIND row.parents AS parent
MATCH (p:Category {taxonomy: $taxonomy, id: parent}) USING INDEX SEEK p:Category(taxonomy, id)
CREATE (c)-[:CHILD_OF]->(p)
