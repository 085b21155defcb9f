// Each is locked and looked at again, as a network that is being written may have just taken it.
MATCH (k:Keyword) WHERE NOT EXISTS { (k)--() } AND k.gc_key IS NOT NULL
  AND size(keys(k)) = 4 AND size(labels(k)) = 1
WITH k LIMIT $limit
SET k.gc_writing = true REMOVE k.gc_writing
WITH k WHERE NOT EXISTS { (k)--() }
DELETE k
RETURN count(*) AS deleted
