MATCH path = (:Taxonomy {name: $taxonomy})-[:TOP]->()<-[:CHILD_OF*0..1]-(c)
RETURN path ORDER BY length(path), COUNT { (c)<-[:TAGGED]-() } DESC LIMIT 60
