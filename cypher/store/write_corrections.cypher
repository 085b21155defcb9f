UNWIND $rows AS row
MATCH (d:Document {id: row.id}), (c:Category {taxonomy: $taxonomy, id: row.category})
FOREACH (_ IN CASE WHEN row.about THEN [1] ELSE [] END | CREATE (d)-[:ABOUT {only: row.only}]->(c))
FOREACH (_ IN CASE WHEN row.about THEN [] ELSE [1] END | CREATE (d)-[:NOT_ABOUT]->(c))
