// The documents of a taxonomy's random sample. Their answers measure it, besides teaching it.
UNWIND $ids AS id
MATCH (d:Document {gc_id: id}) USING INDEX SEEK d:Document(gc_id)
WITH d, [name IN coalesce(d.gc_drawn, []) WHERE name <> $taxonomy] + $names AS names
SET d.gc_drawn = CASE WHEN size(names) > 0 THEN names END
