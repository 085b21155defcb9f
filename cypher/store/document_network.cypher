MATCH (d:Document {gc_id: $id}) USING INDEX SEEK d:Document(gc_id)
RETURN [(d)-[m:MENTIONS {gc_own: true}]->(k) | [k.key, k.name, m.weight, m.pagerank, m.position]] AS keywords
