MATCH (g:Graphcat)
RETURN CASE WHEN g.held_until > timestamp() THEN g.holder END AS holder, g.holder AS last
