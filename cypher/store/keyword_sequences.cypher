UNWIND $ids AS id
MATCH (d:Document {gc_id: id}) USING INDEX SEEK d:Document(gc_id)
WITH id, COLLECT {
  MATCH (d)-[m:MENTIONS {gc_own: true}]->(k) WHERE m.position > 0 RETURN k.name ORDER BY m.position
} AS sequence
RETURN collect([id, sequence]) AS sequences
