OPTIONAL MATCH (t:Taxonomy {gc_name: $taxonomy})
SET t += $properties
