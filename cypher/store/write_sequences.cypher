// A row is a document's id, its keywords' weights and, if those may have changed, their ranks.
// Neo4j writes nothing for a property that is set to the value that it has.
UNWIND $rows AS row
MATCH (d:Document {gc_id: row[0]}) USING INDEX SEEK d:Document(gc_id)
WITH *
MATCH (d)-[m:MENTIONS {gc_own: true}]->(k)
WITH m, row, k.key AS key WHERE row[1][key] IS NOT NULL
SET m.weight = row[1][key]
WITH m, row[2][key] AS rank WHERE rank IS NOT NULL
SET m.pagerank = rank[0], m.position = rank[1]
