// What a fresh copy of the graph leaves out, as one row of two lists of element ids.
// The relationships of a node that is left out are left out with it, listed or not.
RETURN COLLECT { MATCH (m:Model {stale: true}) RETURN elementId(m) } AS nodes,
       COLLECT { MATCH (:Model {stale: true})-[r]-() RETURN DISTINCT elementId(r) } AS relationships
