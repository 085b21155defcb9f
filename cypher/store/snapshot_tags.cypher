UNWIND range(0, size($ids) - 1) AS place
MATCH (d:Document {gc_id: $ids[place]}) USING INDEX SEEK d:Document(gc_id)
CALL (d) {
  MATCH (d)-[t:TAGGED|TEXT_TAGGED {gc_own: true}]->(c) WHERE c.gc_taxonomy = $taxonomy
  RETURN c.id AS category, coalesce(t.confidence, 0.0) AS confidence
  UNION ALL
  // The documents that no model has scored come in a row of their own.
  WITH d WHERE none(mark IN coalesce(d.gc_scored, []) WHERE mark STARTS WITH $prefix)
  RETURN null AS category, 0.0 AS confidence
}
RETURN category, collect(place) AS places, collect(confidence) AS confidences
