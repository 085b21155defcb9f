// What a user added to a removed category passes to the one that takes its place. A property
// that the new one already has, with another value, stays where it is.
MATCH (old) WHERE elementId(old) = $node
MATCH (new:Category {gc_taxonomy: $taxonomy, id: $id}) USING INDEX SEEK new:Category(gc_taxonomy, id)
CALL (old, new) {
  MATCH (old)-[r]-()
  WITH DISTINCT r
  WITH r, type(r) AS kind,
       CASE startNode(r) WHEN old THEN new ELSE startNode(r) END AS a,
       CASE endNode(r) WHEN old THEN new ELSE endNode(r) END AS b
  CREATE (a)-[moved:$(kind)]->(b) SET moved = properties(r)
  DELETE r
}
WITH old, new, [label IN labels(old) WHERE label <> 'RemovedCategory'] AS theirs,
     [key IN keys(old) WHERE NOT key IN ['taxonomy', 'id', 'name', 'path']
                         AND coalesce(new[key], old[key]) = old[key]] AS movable
SET new:$(theirs)
FOREACH (key IN movable | SET new[key] = old[key])
FOREACH (key IN movable | SET old[key] = null)
WITH old WHERE size(keys(old)) = 4
DELETE old
