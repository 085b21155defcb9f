MERGE (g:Graphcat {format: $format}) ON CREATE SET g.prefix_origin = $origin
