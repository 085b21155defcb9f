UNWIND $ids AS id
MATCH (d:Document {gc_id: id}) USING INDEX SEEK d:Document(gc_id)
RETURN id, d.title AS title, d.text AS text, d.gc_columns AS columns,
       [key IN keys(d) WHERE NOT key IN ['id', 'title', 'text', 'embedding']
                         AND NOT key STARTS WITH 'gc_' | [key, d[key]]] AS properties
