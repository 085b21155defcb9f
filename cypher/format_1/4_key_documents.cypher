MATCH (d:Document) WHERE d.gc_hash IS NOT NULL AND d.gc_id IS NULL
CALL (d) {
  SET d.gc_id = d.id, d.gc_place = '', d.gc_naming = CASE
    WHEN d.id ENDS WITH d.gc_file THEN 'path'
    WHEN d.id =~ '(?s).*[0-9a-f]{20}(-[0-9]+)?' AND NOT d.id =~ '[0-9a-f-]{28,}' THEN 'text'
    ELSE 'column' END
} IN TRANSACTIONS OF 500 ROWS
