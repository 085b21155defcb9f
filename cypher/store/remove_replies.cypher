MATCH (a:SourceAnswer) WHERE a.value IS NOT NULL
WITH a LIMIT $limit
DETACH DELETE a
RETURN count(*) AS deleted
