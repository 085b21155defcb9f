MATCH (g:Graphcat)
SET g.holder = $holder, g.held_until = CASE WHEN $holder IS NOT NULL THEN timestamp() + $millis END
