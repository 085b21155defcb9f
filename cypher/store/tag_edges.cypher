UNWIND $ids AS id
MATCH (:Document {id: id})-[r:TAGGED|GUESS]->(:Category {taxonomy: $taxonomy})
WHERE r:GUESS OR r.method IS NOT NULL
RETURN elementId(r) AS edge
