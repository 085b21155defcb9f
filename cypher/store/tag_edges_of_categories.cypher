UNWIND $ids AS id
MATCH (:Category {taxonomy: $taxonomy, id: id})<-[r:TAGGED|GUESS|ABOUT|NOT_ABOUT]-(:Document)
WHERE NOT r:TAGGED OR r.method IS NOT NULL
RETURN elementId(r) AS edge
