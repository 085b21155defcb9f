// What a user attached to it stays, on a bare node.
MATCH (g:Graphcat) WHERE g.format IS NOT NULL
CALL (g) { MATCH (g)-[:LEARNT]->(m:Model) WHERE m.stamp IS NOT NULL DETACH DELETE m }
REMOVE g:Graphcat
SET g = {}
WITH g WHERE size(labels(g)) = 0 AND NOT EXISTS { (g)--() }
DELETE g
