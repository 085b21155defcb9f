MATCH (d:Document) WHERE d.gc_hash IS NOT NULL
RETURN d.gc_file AS file, collect(d.id) AS ids
