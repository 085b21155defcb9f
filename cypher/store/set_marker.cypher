MATCH (g:Graphcat) SET g += $properties
