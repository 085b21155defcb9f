UNWIND $ids AS id
MATCH (d:Document {gc_id: id}) USING INDEX SEEK d:Document(gc_id)
RETURN id, d.title AS title,
  COLLECT { MATCH (d)-[m:MENTIONS {gc_own: true}]->(k) WHERE m.position > 0
            RETURN k.name ORDER BY m.position } AS sequence,
  COLLECT { MATCH (d)-[m:MENTIONS {gc_own: true}]->(k) WHERE m.position IS NULL AND m.weight > 0
            RETURN k.name ORDER BY m.weight DESC, k.key } AS others
