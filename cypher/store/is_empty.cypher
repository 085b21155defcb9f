RETURN NOT EXISTS { MATCH (n) WHERE NOT n:Graphcat } AS empty
