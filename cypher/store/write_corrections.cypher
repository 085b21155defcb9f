UNWIND $rows AS row
MATCH (d:Document {gc_id: row.id}) USING INDEX SEEK d:Document(gc_id)
MATCH (c:Category {gc_taxonomy: $taxonomy, id: row.category}) USING INDEX SEEK c:Category(gc_taxonomy, id)
FOREACH (_ IN CASE WHEN row.about THEN [1] ELSE [] END | CREATE (d)-[:ABOUT {gc_own: true, only: row.only}]->(c))
FOREACH (_ IN CASE WHEN row.about THEN [] ELSE [1] END | CREATE (d)-[:NOT_ABOUT {gc_own: true}]->(c))
