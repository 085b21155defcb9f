CALL db.awaitIndex($name, 3600)
