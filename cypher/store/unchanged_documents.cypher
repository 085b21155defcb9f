UNWIND $hashes AS pair
MATCH (d:Document {gc_id: pair[0]}) USING INDEX SEEK d:Document(gc_id) WHERE d.gc_hash = pair[1]
RETURN collect(d.gc_id) AS ids
