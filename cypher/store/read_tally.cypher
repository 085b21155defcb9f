MATCH (t:Taxonomy {gc_name: $taxonomy}) RETURN t.gc_tally AS tally
