// Writes that must see each other's results start by locking this one node.
MATCH (g:Graphcat) SET g.writing = true REMOVE g.writing
