UNWIND $ids AS id
MATCH (:Document {id: id})-[r:ABOUT|NOT_ABOUT]->(:Category {taxonomy: $taxonomy})
RETURN elementId(r) AS edge
