MATCH (g:Graphcat)
RETURN CASE WHEN g[$job + '_until'] > timestamp() THEN g[$job] END AS holder, g[$job] AS last
