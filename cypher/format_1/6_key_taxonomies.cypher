MATCH (t:Taxonomy)
WHERE t.file IS NOT NULL AND EXISTS { (t)-[:TOP]->(c:Category {taxonomy: t.name}) WHERE c.level = 1 }
SET t.gc_name = t.name, t.gc_place = ''
WITH t
MATCH (c:Category {taxonomy: t.name})
WHERE c.id IS NOT NULL AND c.level IS NOT NULL AND c.path IS NOT NULL
SET c.gc_taxonomy = c.taxonomy
