// Neo4j writes nothing for a property that is set to the value that it has.
UNWIND $rows AS row
MATCH (d:Document {gc_id: row[0]}) USING INDEX SEEK d:Document(gc_id)
WITH *
MATCH (d)-[m:MENTIONS {gc_own: true}]->(k)
WITH m, row[1][k.key] AS rank WHERE rank IS NOT NULL
SET m.pagerank = rank[0], m.position = rank[1], m.weight = rank[2]
