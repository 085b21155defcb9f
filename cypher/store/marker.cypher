OPTIONAL MATCH (g:Graphcat) WHERE g.format IS NOT NULL
RETURN properties(g) AS marker
