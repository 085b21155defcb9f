UNWIND $rows AS row
MATCH (a) WHERE elementId(a) = row.start
MATCH (b) WHERE elementId(b) = row.end
CREATE (a)-[e:$(row.type)]->(b)
SET e = row.plain
FOREACH (dated IN row.dates |
  FOREACH (parsed IN [[text IN dated.texts |
    CASE
      WHEN dated.type CONTAINS 'ZONED' THEN datetime(text)
      WHEN dated.type CONTAINS 'LOCAL' THEN localdatetime(text)
      ELSE date(text)
    END]] |
    SET e[dated.key] = CASE WHEN dated.type STARTS WITH 'LIST' THEN parsed ELSE parsed[0] END))
WITH e, row
CALL (e, row) {
  UNWIND row.vectors AS vector
  CALL db.create.setRelationshipVectorProperty(e, vector.key, vector.value)
}
RETURN count(e) AS made
