UNWIND $ids AS id
MATCH (d:Document {gc_id: id}) USING INDEX SEEK d:Document(gc_id)
RETURN id, d.gc_hash AS hash, d.gc_length AS length, d.gc_embedded AS embedded,
       d.gc_keywords AS keywords, d.gc_scored AS scored
