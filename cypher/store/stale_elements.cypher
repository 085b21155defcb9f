// What a fresh copy of the graph leaves out: all that was learnt before a text was removed.
// The relationships of a node that is left out are left out with it, listed or not.
WITH COLLECT { MATCH (t:Taxonomy) WHERE t.features IS NULL RETURN t.gc_name } AS outdated
CALL (outdated) {
  MATCH (c:Category)-[f:FEATURE {gc_own: true}]->(k)
  WHERE c.gc_taxonomy IN outdated AND size(keys(f)) = 3
  WITH k, collect(elementId(f)) AS features
  WITH features, CASE WHEN size(features) = COUNT { (k)--() } AND size(keys(k)) = 4
                       AND size(labels(k)) = 1 THEN elementId(k) END AS unused
  UNWIND features AS feature
  RETURN collect(feature) AS relationships, collect(DISTINCT unused) AS keywords
}
RETURN keywords + COLLECT {
  MATCH (m:Model {stale: true}) WHERE m.stamp IS NOT NULL RETURN elementId(m)
} AS nodes, relationships
