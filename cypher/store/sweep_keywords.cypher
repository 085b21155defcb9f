MATCH (k:Keyword) WHERE k.gc_key IS NOT NULL AND NOT EXISTS { (k)--() }
  AND size(keys(k)) = 4 AND size(labels(k)) = 1
WITH k LIMIT $limit
DELETE k
RETURN count(*) AS deleted
