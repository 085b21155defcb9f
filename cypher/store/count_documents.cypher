MATCH (d:Document) USING INDEX d:Document(gc_id) WHERE d.gc_id IS NOT NULL RETURN count(*) AS documents
