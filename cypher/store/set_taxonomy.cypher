OPTIONAL MATCH (t:Taxonomy {name: $taxonomy})
SET t += $properties
