// A row is a document's id, hashes of its network's distances and shape, and its number of keywords.
UNWIND $rows AS row
MATCH (d:Document {gc_id: row[0]}) USING INDEX SEEK d:Document(gc_id)
WITH d, row, COUNT { (d)-[:MENTIONS]->() } AS mentions, coalesce(d.gc_keywords, '') AS before
WITH d, row, mentions, before, before ENDS WITH row[2] AND mentions = row[3] AS kept
SET d.gc_keywords = $stamp + ' ' + row[1] + row[2]
RETURN collect(CASE WHEN kept THEN row[0] END) AS kept,
       collect(CASE WHEN kept AND before ENDS WITH row[1] + row[2] THEN row[0] END) AS same,
       collect(CASE WHEN NOT kept AND (before <> '' OR mentions > 0) THEN row[0] END) AS outdated
