UNWIND $hashes AS hash
CALL (hash) {
  MATCH (d:Document {gc_hash: hash}) USING INDEX SEEK d:Document(gc_hash) WHERE d.gc_embedded = $embedder
  RETURN d.embedding AS embedding LIMIT 1
}
RETURN collect([hash, embedding]) AS vectors
