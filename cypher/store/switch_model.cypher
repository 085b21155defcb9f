// The new model takes over in one step, and only once all of its parts are stored.
CALL () {
  MATCH (owner:Graphcat) WHERE $owner = '' RETURN owner
  UNION ALL
  MATCH (owner:Taxonomy {gc_name: $owner}) RETURN owner
}
MATCH (owner)-[:LEARNT]->(m:Model {kind: $kind})
SET m.about = CASE WHEN m.part = 0 THEN $about END
WITH m WHERE m.stamp <> $stamp OR m.part >= $parts
DETACH DELETE m
