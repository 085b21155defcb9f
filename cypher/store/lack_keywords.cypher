RETURN EXISTS { MATCH (d:Document) WHERE d.gc_id IS NOT NULL AND d.gc_keywords IS NULL } AS found
