UNWIND $ids AS id
MATCH (d:Document {id: id}) USING INDEX SEEK d:Document(id) WHERE d.gc_hash IS NOT NULL
RETURN d.id AS id, d.gc_hash AS hash, d.gc_row AS row, d.gc_columns AS columns, d.gc_file AS file
