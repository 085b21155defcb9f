MATCH (t:Taxonomy) WHERE t.file IS NOT NULL
RETURN t.name AS name, t.file AS file, t.features AS features, t.classifying AS classifying
ORDER BY name
