// Format 1 did not note the source of a reply.
MATCH (a:SourceAnswer) WHERE a.value IS NOT NULL AND coalesce(a.source, $source) = $source
WITH a LIMIT $limit
DETACH DELETE a
RETURN count(*) AS deleted
