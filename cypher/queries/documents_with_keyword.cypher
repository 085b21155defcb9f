// Every document that says a word or phrase. Those that have it as a keyword come first.
// :param {keyword: "orbit", limit: 10000}
WITH toLower(trim(replace(replace($keyword, '\\', ' '), '"', ' '))) AS words
WHERE words <> ''
CALL (words) {
  MATCH (k:Keyword) WHERE words IN [toLower(k.name), k.key]
  MATCH (k)<-[m:MENTIONS {gc_own: true}]-(d:Document)
  RETURN d, m.weight AS weight
  UNION ALL
  // The index takes "fabric:cotton" for one word, so words that are joined like that count too.
  WITH '"' + words + '" "' + words + 's"'
       + CASE WHEN words =~ '\\p{L}+' THEN ' /(.*[.:_\'’0-9])?' + words + 's?([.:_\'’0-9].*)?/' ELSE '' END AS query
  CALL db.index.fulltext.queryNodes('document_text', query) YIELD node AS d
  WHERE d.gc_id IS NOT NULL
  RETURN d, 0.0 AS weight
}
RETURN d.id AS id, d.title AS title, max(weight) AS weight
ORDER BY weight DESC, id LIMIT $limit
