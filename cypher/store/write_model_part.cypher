MATCH (owner:Taxonomy|Graphcat) WHERE CASE WHEN owner:Graphcat THEN '' ELSE owner.name END = $owner
MERGE (owner)-[:LEARNT]->(m:Model {kind: $kind, stamp: $stamp, part: $part})
SET m.data = $data
