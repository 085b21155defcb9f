// Format 1 did not mark its edges. They are known by their two ends and their properties.
MATCH (a)-[r:TAGGED|GUESS|ABOUT|NOT_ABOUT|MENTIONS|NEAR|FEATURE|CHILD_OF|TOP]->(b)
WHERE r.gc_own IS NULL AND CASE type(r)
  WHEN 'TAGGED' THEN a.gc_id IS NOT NULL AND b.gc_taxonomy IS NOT NULL AND r.rank IS NOT NULL
    AND r.method IN ['adaptive', 'flat', 'levelwise', 'sequence', 'user']
  WHEN 'MENTIONS' THEN a.gc_id IS NOT NULL AND b.gc_key IS NOT NULL
    AND r.weight IS NOT NULL AND r.pagerank IS NOT NULL
  WHEN 'NEAR' THEN a.gc_key IS NOT NULL AND b.gc_key IS NOT NULL
    AND r.document IS NOT NULL AND r.gcd IS NOT NULL AND r.bb IS NOT NULL
  WHEN 'FEATURE' THEN a.gc_taxonomy IS NOT NULL AND b.gc_key IS NOT NULL
    AND r.own IS NOT NULL AND r.propagated IS NOT NULL
  WHEN 'CHILD_OF' THEN a.gc_taxonomy = b.gc_taxonomy
  WHEN 'TOP' THEN a.gc_name = b.gc_taxonomy
  ELSE a.gc_id IS NOT NULL AND b.gc_taxonomy IS NOT NULL END
CALL (r) { SET r.gc_own = true } IN TRANSACTIONS OF 20000 ROWS
