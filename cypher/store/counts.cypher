MATCH (d:Document) WHERE d.gc_id IS NOT NULL
WITH count(d) AS documents, count(d.gc_keywords) AS with_keywords
RETURN documents, with_keywords, COUNT { (k:Keyword) WHERE k.gc_key IS NOT NULL } AS keywords
