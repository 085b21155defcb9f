MERGE (t:Taxonomy {name: $taxonomy}) SET t.file = $file
