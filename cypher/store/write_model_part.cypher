CALL () {
  MATCH (owner:Graphcat) WHERE $owner = '' RETURN owner
  UNION ALL
  MATCH (owner:Taxonomy {gc_name: $owner}) RETURN owner
}
MERGE (owner)-[:LEARNT]->(m:Model {kind: $kind, stamp: $stamp, part: $part})
SET m.data = $data
REMOVE m.stale
