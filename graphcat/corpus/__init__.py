"""What needs no taxonomy: the term index, the vocabulary, and nearest neighbours."""
