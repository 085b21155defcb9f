// Format 1 did not note the source of an answer.
MATCH (a:SourceAnswer) WHERE a.value IS NOT NULL AND coalesce(a.source, $source) = $source
WITH a LIMIT $limit
DETACH DELETE a
RETURN count(*) AS deleted
