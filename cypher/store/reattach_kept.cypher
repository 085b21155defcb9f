MATCH (a)-[kept:KEPT]->(b) WHERE kept.gc_was IS NOT NULL
MATCH (a)-[r]-(b)
WHERE type(r) = kept.gc_was AND coalesce(r.document, '') = coalesce(kept.document, '')
WITH kept, r, [key IN keys(kept) WHERE NOT key IN $own[type(r)] + 'gc_was'] AS theirs
FOREACH (key IN theirs | SET r[key] = kept[key])
WITH DISTINCT kept
DELETE kept
