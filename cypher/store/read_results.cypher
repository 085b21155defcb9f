UNWIND $ids AS id
MATCH (d:Document {gc_id: id}) USING INDEX SEEK d:Document(gc_id)
WITH id, d.title AS title,
  // Markup can fill the opening, and is left out of it afterwards.
  left(d.text, CASE WHEN left(d.text, $opening) CONTAINS '<' THEN 20000 ELSE $opening END) AS opening,
  [key IN d.gc_columns | [key, d[key]]] AS fields,
  any(mark IN coalesce(d.gc_scored, []) WHERE mark STARTS WITH $prefix) AS scored,
  [(d)-[:GUESS {gc_own: true}]->(c) WHERE c.gc_taxonomy = $taxonomy | c.id][0] AS guess,
  [(d)-[t:TAGGED|TEXT_TAGGED {gc_own: true}]->(c) WHERE c.gc_taxonomy = $taxonomy
    | [t.rank, c.id, t.confidence, t.method]] AS tags,
  CASE WHEN NOT EXISTS { (d)-[:TAGGED|TEXT_TAGGED {gc_own: true}]->(c) WHERE c.gc_taxonomy = $taxonomy } THEN [
    EXISTS { (d)-[:NOT_ABOUT {gc_own: true}]->(c) WHERE c.gc_taxonomy = $taxonomy },
    [(d)-[a:MODEL_ANSWER {gc_own: true}]->(t) WHERE t.gc_name = $taxonomy AND a.failure IS NULL | a.model][0]
  ] END AS untagged_by,
  [(d)-[m:MENTIONS {gc_own: true}]->(k) WHERE m.position > 0 | [m.position, k.name]] AS keywords
// One row of maps travels much quicker than a row for each document.
RETURN collect({id: id, title: title, opening: opening, fields: fields, scored: scored, guess: guess,
                tags: tags, untagged_by: untagged_by, keywords: keywords}) AS results
