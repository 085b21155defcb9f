// The new model takes over in one step, and only once all of its parts are stored.
MATCH (owner:Taxonomy|Graphcat)-[:LEARNT]->(m:Model {kind: $kind})
WHERE CASE WHEN owner:Graphcat THEN '' ELSE owner.name END = $owner
SET m.about = CASE WHEN m.part = 0 THEN $about END
WITH m WHERE m.stamp <> $stamp OR m.part >= $parts
DETACH DELETE m
