// A keyword that documents mention keeps the count that its networks were built from.
UNWIND $keywords AS word
MERGE (k:Keyword {gc_key: word[0]})
WITH k, word
WHERE k.hits IS NULL
   OR ((k.name <> word[1] OR k.hits <> word[2]) AND ($mentioned OR NOT EXISTS { (k)<-[:MENTIONS {gc_own: true}]-() }))
SET k.key = word[0], k.name = word[1], k.hits = word[2]
