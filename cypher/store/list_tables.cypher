MATCH (t:SourceTable) WHERE t.gc_key IS NOT NULL
RETURN t.gc_key AS key, t.gc_about AS about
