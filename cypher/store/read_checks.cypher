MATCH (t:Taxonomy {gc_name: $taxonomy}) RETURN t.gc_checked AS sample, t.gc_estimate AS estimate
