UNWIND $rows AS row
MATCH (d:Document {id: row.id}) USING INDEX SEEK d:Document(id)
MATCH (c:Category {taxonomy: $taxonomy, id: row.category}) USING INDEX SEEK c:Category(taxonomy, id)
FOREACH (_ IN CASE WHEN row.about THEN [1] ELSE [] END | CREATE (d)-[:ABOUT {only: row.only}]->(c))
FOREACH (_ IN CASE WHEN row.about THEN [] ELSE [1] END | CREATE (d)-[:NOT_ABOUT]->(c))
