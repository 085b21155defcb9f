MATCH (t:Taxonomy {gc_name: $taxonomy}) RETURN t.gc_readings AS readings
