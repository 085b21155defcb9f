// All of the edges are found before any is changed, as one document may take another's id.
UNWIND $pairs AS pair
CALL (pair) {
  MATCH ()-[r:NEAR {gc_own: true, document: pair[0]}]->() USING INDEX SEEK r:NEAR(document) RETURN r
}
WITH collect([r, pair[1]]) AS live
WITH live + COLLECT {
  MATCH ()-[kept:KEPT {gc_was: 'NEAR'}]->()
  UNWIND [pair IN $pairs WHERE pair[0] = kept.document] AS pair
  RETURN [kept, pair[1]]
} AS renamed
UNWIND renamed AS edge
WITH edge[0] AS r, edge[1] AS id
SET r.document = id
