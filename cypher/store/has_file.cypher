RETURN EXISTS { (:Document {gc_file: $file}) } OR EXISTS { (:Taxonomy {file: $file}) } AS found
