MATCH (t:Taxonomy {gc_name: $taxonomy}) SET t.gc_keywords = $stamp
WITH count(t) AS noted
UNWIND $rows AS row
MATCH (c:Category {gc_taxonomy: $taxonomy, id: row[0]}) USING INDEX SEEK c:Category(gc_taxonomy, id)
SET c.gc_keywords = CASE WHEN size(row[1]) > 0 THEN row[1] END
