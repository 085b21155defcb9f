// What an ingest needs to know of the stored documents that may be its own.
CALL () {
  UNWIND $ids AS id
  MATCH (d:Document {gc_id: id}) USING INDEX SEEK d:Document(gc_id) RETURN d
  UNION
  UNWIND $bodies AS body
  MATCH (d:Document {gc_body: body}) USING INDEX SEEK d:Document(gc_body) RETURN d
  UNION
  UNWIND $files AS file
  MATCH (d:Document {gc_file: file}) USING INDEX SEEK d:Document(gc_file) RETURN d
  UNION
  UNWIND $folders AS folder
  MATCH (d:Document) USING INDEX SEEK d:Document(gc_file) WHERE d.gc_file STARTS WITH folder RETURN d
}
WITH d WHERE d.gc_id IS NOT NULL
RETURN d.gc_id AS id, d.gc_naming AS naming, d.gc_place AS place, d.gc_file AS file,
       d.gc_hash AS hash, d.gc_body AS body, d.gc_row AS row, d.gc_cells AS cells,
       left(coalesce(d.title, ''), 200) AS title, d.gc_length AS length,
       coalesce(d.gc_bytes, d.gc_length) AS bytes,
       EXISTS { (d)-[:ABOUT|NOT_ABOUT|ANSWERED|MODEL_ANSWER {gc_own: true}]->() } AS corrected
