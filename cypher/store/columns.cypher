MATCH (d:Document) WHERE d.gc_id IS NOT NULL AND d.gc_columns IS NOT NULL
RETURN d.gc_columns AS columns, count(*) AS documents ORDER BY documents DESC, columns
