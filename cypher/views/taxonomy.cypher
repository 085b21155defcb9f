MATCH path = (:Taxonomy {gc_name: $taxonomy})-[:TOP {gc_own: true}]->()<-[:CHILD_OF*0..1 {gc_own: true}]-(c)
RETURN path ORDER BY length(path), COUNT { (c)<-[:TAGGED|TEXT_TAGGED {gc_own: true}]-() } DESC LIMIT 60
