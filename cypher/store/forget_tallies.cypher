MATCH (t:Taxonomy) WHERE t.gc_tally IS NOT NULL REMOVE t.gc_tally
