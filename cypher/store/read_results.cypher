UNWIND $ids AS id
MATCH (d:Document {id: id}) USING INDEX SEEK d:Document(id) WHERE d.gc_hash IS NOT NULL
RETURN id, d.title AS title, left(d.text, $opening) AS opening,
  [key IN d.gc_columns | [key, d[key]]] AS fields,
  any(mark IN coalesce(d.gc_scored, []) WHERE mark STARTS WITH $prefix) AS scored,
  [(d)-[:GUESS]->(c) WHERE c.taxonomy = $taxonomy | c.id][0] AS guess,
  [(d)-[t:TAGGED]->(c) WHERE c.taxonomy = $taxonomy AND t.method IS NOT NULL
    | [t.rank, c.id, t.confidence, t.method]] AS tags,
  [(d)-[m:MENTIONS]->(k) WHERE m.position > 0 | [m.position, k.name]] AS keywords
