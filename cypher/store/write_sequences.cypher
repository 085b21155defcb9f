UNWIND $rows AS row
MATCH (:Document {id: row.id})-[m:MENTIONS]->(k)
WITH m, row.ranks[k.key] AS rank WHERE rank IS NOT NULL
SET m.pagerank = rank[0], m.position = rank[1]
