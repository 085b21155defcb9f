UNWIND $ids AS id
MATCH (d:Document {gc_id: id}) USING INDEX SEEK d:Document(gc_id)
WITH *
MATCH (d)-[r:TEXT_OF {gc_own: true}]->()
RETURN collect(r) AS edges
