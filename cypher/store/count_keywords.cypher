MATCH (k:Keyword) USING INDEX k:Keyword(gc_key) WHERE k.gc_key IS NOT NULL RETURN count(*) AS keywords
