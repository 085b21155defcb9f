// What a user added to a category in Cypher stays, on a node that is no longer a Category.
UNWIND $ids AS id
MATCH (c:Category {taxonomy: $taxonomy, id: id}) USING INDEX SEEK c:Category(taxonomy, id)
REMOVE c:Category, c.level, c.description, c.synonyms, c.pages, c.page_titles
SET c:RemovedCategory
WITH c WHERE size(keys(c)) = 4 AND size(labels(c)) = 1 AND NOT EXISTS { (c)--() }
DELETE c
