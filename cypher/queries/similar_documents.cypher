// Documents like this one: of those that share a keyword or its guess, the closest in meaning.
// :param {id: "a17", limit: 10}
MATCH (d:Document {gc_id: $id})-[link:MENTIONS|GUESS {gc_own: true}]->(shared)<-[:MENTIONS|GUESS {gc_own: true}]-(other:Document)
WHERE other <> d
WITH d, other, collect(CASE WHEN link:MENTIONS THEN shared.name END) AS keywords
WITH other, keywords, CASE WHEN d.gc_embedded = other.gc_embedded
  THEN round(2 * vector.similarity.cosine(d.embedding, other.embedding) - 1, 3) END AS similarity
ORDER BY coalesce(similarity, -1) DESC, size(keywords) DESC, other.id LIMIT $limit
RETURN other.id AS id, other.title AS title, similarity, keywords
