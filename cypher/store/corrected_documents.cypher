UNWIND $ids AS id
MATCH (d:Document {id: id}) WHERE EXISTS { (d)-[:ABOUT|NOT_ABOUT]->(:Category) }
RETURN id
