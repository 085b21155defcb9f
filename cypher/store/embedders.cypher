MATCH (d:Document) WHERE d.gc_id IS NOT NULL
RETURN d.gc_embedded AS embedder, count(*) AS documents
