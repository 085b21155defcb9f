"""A fixed list of terms, in which any later text can be given a tf-idf vector."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphcat.corpus.index import Index
from graphcat.corpus.vectors import Sparse, tfidf, with_entries


@dataclass
class Vocabulary:
    terms: list[str]
    idf: np.ndarray
    unseen: float  # the idf of any other term, which still adds to a vector's length

    @cached_property
    def column(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}

    def vectors(self, index: Index) -> Sparse:
        columns = np.array([self.column.get(term, -1) for term in index.terms], np.int32)
        cells = tfidf(index.counts, np.append(self.idf, np.float32(self.unseen))[columns])
        placed = columns[cells.indices]
        vectors = with_entries(cells.data, placed, cells.indptr, placed >= 0, len(self.terms))
        vectors.sort_indices()
        return vectors
