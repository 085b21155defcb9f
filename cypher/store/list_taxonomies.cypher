MATCH (t:Taxonomy) WHERE t.gc_name IS NOT NULL
RETURN t.gc_name AS name, t.file AS file, t.gc_place AS place, t.gc_fingerprint AS fingerprint,
       t.features AS features, t.classifying AS classifying, t.gc_options AS options,
       t.gc_run AS run, t.gc_keywords AS keywords,
       [(t)-[:LEARNT]->(m:Model) WHERE m.about IS NOT NULL | [m.kind, m.stamp]] AS models
ORDER BY name
