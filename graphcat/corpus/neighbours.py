"""The sample that was learnt from, and each document's nearest neighbours in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphcat.corpus.index import Index
from graphcat.corpus.vectors import Sparse, best_columns, from_columns, heaviest, unit
from graphcat.corpus.vocabulary import Vocabulary

CENTRING = 0.5  # the share of the mean document that is removed; all would erase a main topic
NEIGHBOURS = 15
PULL = 12.0  # of the neighbours, times their mean squared similarity, against 1 for the document
TERMS = 150  # kept for each document of the sample; fewer is quicker, and misses shared words
_ROWS_AT_ONCE = 500


@dataclass
class Neighbourhoods:
    """Some documents, each with its neighbours in the sample."""

    index: Index
    embeddings: np.ndarray
    centred: np.ndarray
    words: Sparse
    near: np.ndarray  # rows of the sample, nearest first
    similarity: np.ndarray
    links: Sparse  # the weight of each neighbour
    own: np.ndarray  # and of the document itself; together they come to 1

    def blend(self, own: np.ndarray, of_sample: np.ndarray) -> np.ndarray:
        """A weighted mean of each document's value and its neighbours' values."""
        if self.links.nnz >= len(of_sample):
            return self.own * own + self.links @ of_sample
        # scipy would copy all of the sample's values into double precision.
        links, shape = self.links, self.near.shape
        theirs = of_sample[links.indices.reshape(shape)]
        return self.own * own + np.einsum("ij,ijk->ik", links.data.reshape(shape), theirs)


@dataclass
class Sample:
    hashes: list[str]
    stored: np.ndarray  # the embeddings, in half precision
    vocabulary: Vocabulary
    words: Sparse
    hub_weights: np.ndarray  # lower for documents that are near to everything

    @classmethod
    def of(
        cls, index: Index, hashes: Sequence[str], embeddings: np.ndarray, vocabulary: Vocabulary
    ) -> tuple["Sample", Neighbourhoods]:
        words, stored = vocabulary.vectors(index), embeddings.astype(np.float16)
        sample = cls(list(hashes), stored, vocabulary, heaviest(words, TERMS), np.ones(len(hashes)))
        near, similarity = sample._nearest(hashes, sample.centred, words)
        times_chosen = np.bincount(near.ravel(), minlength=len(hashes)) / near.shape[1]
        sample.hub_weights = 1.5 / (times_chosen + 0.5)
        return sample, sample._weighed(index, sample.embeddings, words, near, similarity)

    @cached_property
    def embeddings(self) -> np.ndarray:
        return self.stored.astype(np.float32)

    @cached_property
    def centred(self) -> np.ndarray:
        return self.centre(self.embeddings)

    @cached_property
    def row(self) -> dict[str, int]:
        return {text_hash: row for row, text_hash in enumerate(self.hashes)}

    @cached_property
    def _mean(self) -> np.ndarray:
        return self.embeddings.mean(axis=0)

    @cached_property
    def _by_column(self) -> tuple[np.ndarray, Sparse]:
        # In double precision, rounding does not vary with the size of the batch.
        return self.centred.T.astype(np.float64), self.words.T.tocsr()

    def centre(self, embeddings: np.ndarray) -> np.ndarray:
        return unit(embeddings - CENTRING * self._mean)

    def around(self, index: Index, hashes: Sequence[str], embeddings: np.ndarray) -> Neighbourhoods:
        embeddings = embeddings.astype(np.float16).astype(np.float64)
        words = self.vocabulary.vectors(index)
        near, similarity = self._nearest(hashes, self.centre(embeddings), words)
        return self._weighed(index, embeddings, words, near, similarity)

    def _nearest(
        self, hashes: Sequence[str], centred: np.ndarray, words: Sparse
    ) -> tuple[np.ndarray, np.ndarray]:
        dense, by_term = self._by_column
        dense = dense.astype(centred.dtype, copy=False)
        near, similarity = [], []
        for start in range(0, len(hashes), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            both = (centred[rows] @ dense + (words[rows] @ by_term).toarray()) / 2
            for row, text_hash in enumerate(hashes[rows]):
                if text_hash in self.row:
                    both[row, self.row[text_hash]] = -1  # no text is its own neighbour
            near.append(best_columns(both, NEIGHBOURS))
            similarity.append(np.take_along_axis(both, near[-1], 1))
        return np.concatenate(near), np.concatenate(similarity)

    def _weighed(
        self,
        index: Index,
        embeddings: np.ndarray,
        words: Sparse,
        near: np.ndarray,
        similarity: np.ndarray,
    ) -> Neighbourhoods:
        # Weights follow similarity itself, not rank, so in a small collection they fade away.
        pull = similarity.clip(0) ** 2 * self.hub_weights[near] * PULL / NEIGHBOURS
        own = (1 / (1 + pull.sum(axis=1, keepdims=True))).astype(embeddings.dtype)
        links = from_columns(near.copy(), (pull * own).astype(embeddings.dtype), len(self.hashes))
        centred = self.centre(embeddings)
        return Neighbourhoods(index, embeddings, centred, words, near, similarity, links, own)
