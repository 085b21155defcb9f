UNWIND range(0, size($ids) - 1) AS place
MATCH (d:Document {gc_id: $ids[place]}) USING INDEX SEEK d:Document(gc_id)
WHERE $column IN d.gc_columns
UNWIND d[$column] AS value
// Dates come as text, which is read many times faster than the driver's own dates.
WITH place, value, value IS :: DATE | LOCAL DATETIME | ZONED DATETIME AS dated
RETURN dated, collect(place) AS places, collect(CASE WHEN dated THEN toString(value) ELSE value END) AS values
