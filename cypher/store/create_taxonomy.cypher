MERGE (t:Taxonomy {gc_name: $taxonomy}) SET t.name = $taxonomy, t.file = $file, t.gc_place = $place
