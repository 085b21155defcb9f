RETURN EXISTS { MATCH (d:Document {gc_file: $file}) WHERE d.gc_place IN ['', $place] }
    OR EXISTS { MATCH (t:Taxonomy {file: $file}) WHERE t.gc_place IN ['', $place] } AS found
