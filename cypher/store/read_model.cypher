CALL () {
  MATCH (owner:Graphcat) WHERE $owner = '' RETURN owner
  UNION ALL
  MATCH (owner:Taxonomy {gc_name: $owner}) RETURN owner
}
MATCH (owner)-[:LEARNT]->(first:Model {kind: $kind}) WHERE first.about IS NOT NULL
MATCH (owner)-[:LEARNT]->(m:Model {kind: $kind, stamp: first.stamp})
RETURN m.about AS about, CASE WHEN $data THEN m.data END AS data ORDER BY m.part
