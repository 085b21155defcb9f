"""Words, stems, tf-idf and embeddings."""
