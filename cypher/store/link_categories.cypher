MATCH (t:Taxonomy {name: $taxonomy})
UNWIND $rows AS row
MATCH (c:Category {taxonomy: $taxonomy, id: row.id})
FOREACH (_ IN CASE WHEN size(row.parents) = 0 THEN [1] ELSE [] END | CREATE (t)-[:TOP]->(c))
WITH c, row
UNWIND row.parents AS parent
MATCH (p:Category {taxonomy: $taxonomy, id: parent})
CREATE (c)-[:CHILD_OF]->(p)
