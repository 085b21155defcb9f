MATCH (a)-[kept:KEPT]->(b) WHERE kept.gc_was IS NOT NULL
MATCH (a)-[r]-(b)
WHERE coalesce(r.gc_own, r.gc_copy) AND type(r) = kept.gc_was AND coalesce(r.document, r.model, '') = coalesce(kept.document, kept.model, '')
WITH kept, r, [key IN keys(kept) WHERE NOT key IN $own[type(r)] AND NOT key STARTS WITH 'gc_'] AS theirs
FOREACH (key IN theirs | SET r[key] = kept[key])
WITH DISTINCT kept
DELETE kept
