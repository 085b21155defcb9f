MATCH (d:Document) WHERE d.gc_hash IS NOT NULL
WITH count(d) AS documents, count(d.gc_keywords) AS with_keywords
RETURN documents, with_keywords, COUNT { (:Keyword) } AS keywords
