MATCH (d:Document) WHERE d.gc_id IS NOT NULL AND any(mark IN d.gc_scored WHERE mark STARTS WITH $prefix)
RETURN count(d) AS scored,
       count(CASE WHEN NOT EXISTS { (d)-[:TAGGED|TEXT_TAGGED {gc_own: true}]->(:Category {gc_taxonomy: $taxonomy}) } THEN 1 END)
         AS untagged
