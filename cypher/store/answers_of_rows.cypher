UNWIND $ids AS row
MATCH (d:Document) USING INDEX SEEK d:Document(gc_id)
WHERE d.gc_id STARTS WITH row + $mark AND d.row_id = row
RETURN row, d.gc_id AS id
