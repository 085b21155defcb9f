UNWIND $keys AS key
MATCH (a:SourceAnswer {key: key}) USING INDEX SEEK a:SourceAnswer(key)
RETURN key, a.value AS value
