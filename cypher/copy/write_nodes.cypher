UNWIND $rows AS row
CREATE (e:$(row.labels))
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
  CALL db.create.setNodeVectorProperty(e, vector.key, vector.value)
}
RETURN row.id AS old, elementId(e) AS new
