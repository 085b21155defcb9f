// Every write starts by locking this one node, so writers queue and never deadlock.
MATCH (g:Graphcat) SET g.writing = true REMOVE g.writing
