// An answer as it was given, before categories were merged. It goes on teaching in that form.
UNWIND $rows AS row
MATCH (d:Document {gc_id: row.id}) USING INDEX SEEK d:Document(gc_id)
MATCH (c:Category {gc_taxonomy: $taxonomy, id: row.category}) USING INDEX SEEK c:Category(gc_taxonomy, id)
CREATE (d)-[:ANSWERED {gc_own: true, gc_given: row.given}]->(c)
