// Leaves out documents whose text has changed; none can change while this writer has the turn.
// Also gives what each document had before: a mark, a user's node, its guesses and its tags.
UNWIND $rows AS row
MATCH (d:Document {gc_id: row[0]}) USING INDEX SEEK d:Document(gc_id) WHERE d.gc_hash = row[2]
WITH d, row, coalesce(d.gc_scored, []) AS marks
WITH d, row, size(marks) AS had, [mark IN marks WHERE NOT mark STARTS WITH $prefix] AS others
SET d.gc_scored = others + row[1], d.gc_new = null
RETURN collect([
  row[0], had > size(others), COUNT { (d)-[:TEXT_OF]->() } > 0,
  [(d)-[:GUESS {gc_own: true}]->(c) WHERE c.gc_taxonomy = $taxonomy | c.id],
  [(d)-[t:TAGGED|TEXT_TAGGED {gc_own: true}]->(c) WHERE c.gc_taxonomy = $taxonomy | [t.rank, c.id, t.confidence, t.method]]
]) AS before
