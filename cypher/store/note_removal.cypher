// The store's files, and all that was learnt so far, may still hold words of these documents.
MATCH (g:Graphcat) SET g.residue = true
WITH g
CALL () {
  MATCH (t:Taxonomy) WHERE t.gc_name IS NOT NULL
  REMOVE t.features, t.gc_checked, t.gc_estimate, t.gc_keywords, t.gc_tally
}
CALL () { MATCH (c:Category) WHERE c.gc_taxonomy IS NOT NULL REMOVE c.gc_keywords }
CALL () { MATCH (:Graphcat)-[:LEARNT]->(m:Model {kind: 'proposals'}) DETACH DELETE m }
CALL () {
  MATCH (owner)-[:LEARNT]->(m:Model)
  WHERE (owner:Graphcat OR owner.gc_name IS NOT NULL)
    AND m.kind IN ['classifier', 'answers', 'lexicon', 'keywords']
  SET m.stale = true
}
MATCH (c:Category) WHERE c.gc_taxonomy IS NOT NULL AND any(page IN c.pages WHERE page IN $ids)
WITH c, [i IN range(0, size(c.pages) - 1) WHERE NOT c.pages[i] IN $ids] AS kept
SET c.pages = [i IN kept | c.pages[i]], c.page_titles = [i IN kept | c.page_titles[i]]
