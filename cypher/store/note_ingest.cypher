MATCH (g:Graphcat)
WITH g, [path IN coalesce(g.ingesting, []) WHERE NOT path IN $paths]
        + CASE WHEN $running THEN $paths ELSE [] END AS paths
SET g.ingesting = CASE WHEN size(paths) > 0 THEN paths END
