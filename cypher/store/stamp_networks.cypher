// A row is a document's id, a hash of its network's shape, and its number of keywords.
UNWIND $rows AS row
MATCH (d:Document {gc_id: row[0]}) USING INDEX SEEK d:Document(gc_id)
WITH d, row, COUNT { (d)-[:MENTIONS]->() } AS mentions
WITH d, row, mentions, coalesce(d.gc_keywords ENDS WITH row[1], false) AND mentions = row[2] AS kept,
     d.gc_keywords IS NOT NULL AS had
SET d.gc_keywords = $stamp + ' ' + row[1]
RETURN collect(CASE WHEN kept THEN row[0] END) AS kept,
       collect(CASE WHEN NOT kept AND (had OR mentions > 0) THEN row[0] END) AS outdated
