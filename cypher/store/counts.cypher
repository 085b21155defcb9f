MATCH (d:Document) WHERE d.gc_hash IS NOT NULL
RETURN count(d) AS documents, count(d.gc_keywords) AS with_keywords, COUNT { (:Keyword) } AS keywords
