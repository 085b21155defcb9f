MATCH (d:Document) USING INDEX d:Document(gc_drawn)
WHERE d.gc_drawn IS NOT NULL AND $taxonomy IN d.gc_drawn
RETURN collect(d.gc_id) AS ids
