MATCH (r:BlankRow) WHERE r.gc_key IS NOT NULL AND (r.gc_table IN $tables OR r.id IN $ids)
RETURN r.gc_key AS key, r.gc_table AS table, r.gc_row_key AS row, r.gc_written AS written,
       r.id AS id, [name IN r.gc_columns | [name, r[name]]] AS fields
