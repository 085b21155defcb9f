MATCH (t:Taxonomy {name: $taxonomy})
CALL (t) { MATCH (t)-[:LEARNT]->(m:Model) DETACH DELETE m }
CALL () {
  MATCH (d:Document) WHERE any(mark IN d.gc_scored WHERE mark STARTS WITH $prefix)
  SET d.gc_scored = [mark IN d.gc_scored WHERE NOT mark STARTS WITH $prefix]
}
REMOVE t:Taxonomy, t.file, t.features, t.classifying
SET t:RemovedTaxonomy
WITH t WHERE size(keys(t)) = 1 AND size(labels(t)) = 1 AND NOT EXISTS { (t)--() }
DELETE t
