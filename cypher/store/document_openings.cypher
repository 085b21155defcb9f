UNWIND $ids AS id
MATCH (d:Document {id: id}) USING INDEX SEEK d:Document(id) WHERE d.gc_hash IS NOT NULL
RETURN d.id AS id, d.title AS title, left(d.text, $length) AS text, d.gc_file AS file
