// What a user added to a document in Cypher stays, on a node without the text.
UNWIND $ids AS id
MATCH (d:Document {gc_id: id}) USING INDEX SEEK d:Document(gc_id)
WITH d, [key IN keys(d) WHERE key IN d.gc_columns + ['title', 'text', 'embedding']
                           OR key STARTS WITH 'gc_'] AS ours
FOREACH (key IN ours | SET d[key] = null)
REMOVE d:Document
SET d:RemovedDocument
WITH d WHERE size(keys(d)) = 1 AND size(labels(d)) = 1 AND NOT EXISTS { (d)--() }
DELETE d
