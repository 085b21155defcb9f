// An answer with no category, and a reply that was of no use, lead to the taxonomy.
MATCH (t:Taxonomy {gc_name: $taxonomy})
UNWIND $rows AS row
MATCH (d:Document {gc_id: row.id}) USING INDEX SEEK d:Document(gc_id)
OPTIONAL MATCH (c:Category {gc_taxonomy: $taxonomy, id: row.category}) USING INDEX SEEK c:Category(gc_taxonomy, id)
WITH d, row, coalesce(c, t) AS target
CREATE (d)-[a:MODEL_ANSWER {gc_own: true}]->(target) SET a += row.properties
