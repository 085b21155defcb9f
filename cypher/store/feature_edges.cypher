UNWIND $ids AS id
MATCH (c:Category {taxonomy: $taxonomy, id: id}) USING INDEX SEEK c:Category(taxonomy, id)
WITH *
MATCH (c)-[r:FEATURE]->() WHERE r.own IS NOT NULL
RETURN collect(elementId(r)) AS edges
