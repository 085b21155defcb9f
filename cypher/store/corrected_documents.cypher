UNWIND $ids AS id
MATCH (d:Document {id: id}) USING INDEX SEEK d:Document(id) WHERE EXISTS { (d)-[:ABOUT|NOT_ABOUT]->(:Category) }
RETURN id
