// The other models of format 1 are replaced when they are learnt again.
MATCH (owner)-[:LEARNT]->(m:Model)
WHERE (owner:Graphcat OR owner.gc_name IS NOT NULL)
  AND (m.kind = 'collection' OR m.kind STARTS WITH 'the corpus ')
DETACH DELETE m
