UNWIND $rows AS row
MERGE (c:Category {taxonomy: $taxonomy, id: row.id})
SET c += row
