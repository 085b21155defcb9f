// The next classify scores these documents again, even if its stamp is the one that they had.
UNWIND $ids AS id
MATCH (d:Document {gc_id: id}) USING INDEX SEEK d:Document(gc_id)
SET d.gc_scored = [mark IN d.gc_scored |
  CASE WHEN mark STARTS WITH $prefix THEN $prefix + '-\t' + last(split(mark, '\t')) ELSE mark END]
