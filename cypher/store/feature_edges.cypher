UNWIND $ids AS id
MATCH (:Category {taxonomy: $taxonomy, id: id})-[r:FEATURE]->(:Keyword) WHERE r.own IS NOT NULL
RETURN elementId(r) AS edge
