UNWIND $rows AS row
MATCH (d:Document {gc_id: row.id}) USING INDEX SEEK d:Document(gc_id)
WITH *
MATCH (d)-[m:MENTIONS {gc_own: true}]->(k)
WITH m, row.ranks[k.key] AS rank WHERE rank IS NOT NULL
SET m.pagerank = rank[0], m.position = rank[1]
