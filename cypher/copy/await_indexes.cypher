// A day, as a large vector index takes many minutes.
CALL db.awaitIndexes(86400)
