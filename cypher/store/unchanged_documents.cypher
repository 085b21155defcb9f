UNWIND $hashes AS pair
MATCH (d:Document {id: pair[0]}) USING INDEX SEEK d:Document(id) WHERE d.gc_hash = pair[1]
RETURN collect(d.id) AS ids
