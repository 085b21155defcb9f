MATCH (d:Document {gc_file: $file}) USING INDEX SEEK d:Document(gc_file) WHERE d.gc_place = $place
RETURN count(d) AS documents
