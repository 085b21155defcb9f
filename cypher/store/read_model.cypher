MATCH (owner:Taxonomy|Graphcat)-[:LEARNT]->(first:Model {kind: $kind})
WHERE CASE WHEN owner:Graphcat THEN '' ELSE owner.name END = $owner AND first.about IS NOT NULL
MATCH (owner)-[:LEARNT]->(m:Model {kind: $kind, stamp: first.stamp})
RETURN m.about AS about, CASE WHEN $data THEN m.data END AS data ORDER BY m.part
