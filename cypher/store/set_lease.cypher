MATCH (g:Graphcat)
SET g[$job] = $holder,
    g[$job + '_until'] = CASE WHEN $holder IS NOT NULL THEN timestamp() + $millis END
