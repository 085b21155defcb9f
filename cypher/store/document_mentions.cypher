UNWIND $ids AS id
MATCH (d:Document {gc_id: id}) USING INDEX SEEK d:Document(gc_id)
RETURN collect([id, [(d)-[m:MENTIONS {gc_own: true}]->(k) | [k.key, k.name, m.weight, k.hits]]]) AS mentions
