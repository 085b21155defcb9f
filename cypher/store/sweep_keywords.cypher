MATCH (k:Keyword) WHERE NOT EXISTS { (k)--() } AND k.hits IS NOT NULL AND size(keys(k)) = 3
WITH k LIMIT $limit
DELETE k
RETURN count(*) AS deleted
