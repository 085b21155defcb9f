// Documents that mention a keyword, those in which it weighs most first.
// :param {keyword: "orbit", limit: 25}
MATCH (k:Keyword) WHERE toLower($keyword) IN [toLower(k.name), k.key]
WITH DISTINCT k
MATCH (k)<-[m:MENTIONS {gc_own: true}]-(d:Document)
RETURN d.id AS id, d.title AS title, m.weight AS weight
ORDER BY weight DESC, id LIMIT $limit
