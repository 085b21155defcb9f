UNWIND $keys AS key
MATCH (a:SourceAnswer {key: key})
RETURN key, a.value AS value
