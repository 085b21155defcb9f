MATCH (d:Document {gc_place: $place}) RETURN count(d) AS documents
