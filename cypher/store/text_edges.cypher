// What was computed from these documents' text; with $all, people's decisions too.
UNWIND $ids AS id
MATCH (:Document {id: id})-[r:TAGGED|GUESS|ABOUT|NOT_ABOUT]->(:Category)
WHERE $all OR r:GUESS OR r.method <> 'user'
RETURN elementId(r) AS edge
