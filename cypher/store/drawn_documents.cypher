MATCH (d:Document) WHERE $taxonomy IN d.gc_drawn
RETURN collect(d.gc_id) AS ids
