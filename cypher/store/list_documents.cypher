MATCH (d:Document) WHERE d.gc_id IS NOT NULL
RETURN d.gc_id AS id, d.gc_hash AS hash, d.gc_length AS length, d.gc_embedded AS embedded,
       d.gc_keywords AS keywords, d.gc_scored AS scored
