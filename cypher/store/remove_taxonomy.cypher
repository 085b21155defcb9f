MATCH (t:Taxonomy {gc_name: $taxonomy})
CALL (t) { MATCH (t)-[:LEARNT]->(m:Model) WHERE m.stamp IS NOT NULL DETACH DELETE m }
REMOVE t:Taxonomy, t.file, t.features, t.classifying, t.gc_name, t.gc_place, t.gc_options,
       t.gc_run, t.gc_fingerprint, t.gc_checked, t.gc_estimate, t.gc_versions, t.gc_readings,
       t.gc_keywords, t.gc_tally
SET t:RemovedTaxonomy
WITH t WHERE size(keys(t)) = 1 AND size(labels(t)) = 1 AND NOT EXISTS { (t)--() }
DELETE t
