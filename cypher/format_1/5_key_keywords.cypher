MATCH (k:Keyword)
WHERE k.key IS NOT NULL AND k.name IS NOT NULL AND k.hits IS NOT NULL AND k.gc_key IS NULL
CALL (k) { SET k.gc_key = k.key } IN TRANSACTIONS OF 10000 ROWS
