// One row of two lists, which travels many times quicker than a row for each document.
MATCH (d:Document) WHERE d.gc_id IS NOT NULL AND d.gc_hash IS NOT NULL
RETURN collect(d.gc_id) AS ids, collect(d.gc_hash) AS hashes
