// Documents with the same tags are counted together, so roll-ups need not read each one.
MATCH (d:Document)
WITH [(d)-[:TAGGED|TEXT_TAGGED {gc_own: true}]->(c) WHERE c.gc_taxonomy = $taxonomy | c.id] AS ids
WITH ids, count(*) AS documents
RETURN collect([ids, documents]) AS sets
