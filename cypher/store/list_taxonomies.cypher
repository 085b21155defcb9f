MATCH (t:Taxonomy) WHERE t.gc_name IS NOT NULL
RETURN t.gc_name AS name, t.file AS file, t.gc_place AS place, t.features AS features,
       t.classifying AS classifying, t.gc_options AS options
ORDER BY name
