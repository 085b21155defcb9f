RETURN COUNT { (d:Document) WHERE d.gc_id IS NOT NULL } AS documents,
       COUNT { (k:Keyword) WHERE k.gc_key IS NOT NULL } AS keywords,
       COUNT { ()-[:TAGGED|TEXT_TAGGED {gc_own: true}]->() } AS tags,
       COLLECT { MATCH (r:BlankRow) WHERE r.gc_key IS NOT NULL RETURN r.gc_key } AS blank_rows
