// Full-text search inside a branch. Every word is required, and none is read as an operator.
// :param {text: "solar panel", category: "Science", taxonomy: null, limit: 25}
MATCH (top:Category)
WHERE $category IN [top.id, top.path, top.name] AND top.gc_taxonomy = coalesce($taxonomy, top.gc_taxonomy)
MATCH (top)<-[:CHILD_OF*0.. {gc_own: true}]-(c)
WITH DISTINCT c
WITH collect(c) AS branch,
     reduce(words = '""', word IN split(replace(replace($text, '\\', ' '), '"', ' '), ' ')
            | words + ' +"' + word + '"') AS words
CALL db.index.fulltext.queryNodes('document_text', words) YIELD node AS d, score
WHERE EXISTS { (d)-[:TAGGED|TEXT_TAGGED {gc_own: true}]->(c) WHERE c IN branch }
WITH d, score LIMIT $limit
RETURN d.id AS id, d.title AS title, round(score, 3) AS score
