// Writing a property takes the document's lock, and removing it again leaves no trace.
UNWIND $hashes AS pair
MATCH (d:Document {gc_id: pair[0]}) USING INDEX SEEK d:Document(gc_id)
SET d.gc_writing = true REMOVE d.gc_writing
WITH d, pair WHERE d.gc_hash = pair[1]
RETURN collect(pair[0]) AS ids
