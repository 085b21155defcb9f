MATCH (d:Document) USING INDEX SEEK d:Document(gc_id) WHERE d.gc_id > $after
WITH d ORDER BY d.gc_id LIMIT $limit
RETURN d.gc_id AS id, coalesce(d.gc_file, '') AS file, coalesce(d.gc_bytes, d.gc_length) AS bytes,
       d.gc_table AS table, d.gc_row_key AS row, d.gc_written AS written
