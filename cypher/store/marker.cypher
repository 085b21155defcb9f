OPTIONAL MATCH (g:Graphcat)
RETURN properties(g) AS marker,
       g IS NULL AND (EXISTS { (:Document) } OR EXISTS { (:Category) } OR EXISTS { (:Keyword) })
         AS foreign
