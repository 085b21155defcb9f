MATCH (d:Document) WHERE any(mark IN d.gc_scored WHERE mark STARTS WITH $prefix)
RETURN count(d) AS scored,
       count(CASE WHEN NOT EXISTS { (d)-[:TAGGED]->(:Category {taxonomy: $taxonomy}) } THEN 1 END)
         AS untagged
