UNWIND $ids AS id
MATCH (d:Document {gc_id: id}) USING INDEX SEEK d:Document(gc_id)
RETURN id, d.title AS title, d.text AS text, d.gc_hash AS hash
