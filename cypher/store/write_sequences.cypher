UNWIND $rows AS row
MATCH (d:Document {id: row.id}) USING INDEX SEEK d:Document(id)
WITH *
MATCH (d)-[m:MENTIONS]->(k)
WITH m, row.ranks[k.key] AS rank WHERE rank IS NOT NULL
SET m.pagerank = rank[0], m.position = rank[1]
