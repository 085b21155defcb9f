// What a user added to a category in Cypher stays, on a node that is no longer a Category.
UNWIND $ids AS id
MATCH (c:Category {gc_taxonomy: $taxonomy, id: id}) USING INDEX SEEK c:Category(gc_taxonomy, id)
REMOVE c:Category, c.gc_taxonomy, c.level, c.description, c.synonyms, c.examples,
       c.pages, c.page_titles, c.matched_as, c.gc_edits, c.gc_keywords
SET c:RemovedCategory
WITH id, c, elementId(c) AS node,
     size(keys(c)) = 4 AND size(labels(c)) = 1 AND NOT EXISTS { (c)--() } AS bare
FOREACH (_ IN CASE WHEN bare THEN [1] ELSE [] END | DELETE c)
WITH id, node, bare WHERE NOT bare
RETURN id, node
