UNWIND $rows AS row
MERGE (c:Category {gc_taxonomy: $taxonomy, id: row.id})
SET c += row, c.taxonomy = $taxonomy
