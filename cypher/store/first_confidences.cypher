MATCH (d:Document)-[t:TAGGED|TEXT_TAGGED {gc_own: true, rank: 1}]->(:Category {gc_taxonomy: $taxonomy})
RETURN collect([d.gc_id, t.confidence]) AS pairs
