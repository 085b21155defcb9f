// An edge on which a user has set a property lives on as KEPT, until it is computed again.
MATCH (a)-[r]->(b) WHERE elementId(r) IN $edges
FOREACH (_ IN CASE WHEN any(key IN keys(r) WHERE NOT key IN $own[type(r)] + 'gc_own')
               THEN [1] ELSE [] END |
  CREATE (a)-[kept:KEPT]->(b) SET kept = properties(r), kept.gc_was = type(r), kept.gc_own = null)
DELETE r
