UNWIND $ids AS id
MATCH (d:Document {gc_id: id}) USING INDEX SEEK d:Document(gc_id)
RETURN collect([id, d.title, d.text, d.gc_hash]) AS documents
