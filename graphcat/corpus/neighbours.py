"""The sample that was learnt from, and each document's neighbours in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from graphcat.corpus.index import Index
from graphcat.corpus.vectors import Sparse, best_columns, from_columns, heaviest, unit
from graphcat.corpus.vocabulary import Vocabulary

CENTRING = 0.5  # the share of the mean document that is removed; all of it would erase a main topic
NEIGHBOURS = 15
NEIGHBOUR_PULL = 28.0  # times the mean squared similarity, against 1 for the document itself
ANCHOR_TERMS = 150  # kept for each sample document; fewer is quicker, and misses shared words
_ROWS_AT_ONCE = 500


class Texts(Protocol):
    index: Index
    hashes: Sequence[str]
    embeddings: np.ndarray


@dataclass
class Neighbourhoods:
    """Some documents, seen together with their neighbours."""

    index: Index
    embeddings: np.ndarray
    centred: np.ndarray
    words: Sparse
    near: np.ndarray  # each document's neighbours in the sample, nearest first
    similarity: np.ndarray
    links: Sparse  # the weight of each neighbour
    own: np.ndarray  # and of the document itself; together they come to 1

    def blend(self, own: np.ndarray, anchors: np.ndarray) -> np.ndarray:
        return self.own * own + self.links @ anchors

    @property
    def neighbour_similarity(self) -> np.ndarray:
        """How similar the three nearest are."""
        return self.similarity[:, :3].clip(0).sum(axis=1) / 3


@dataclass
class Sample:
    hashes: list[str]
    stored: np.ndarray  # embeddings, in half precision
    vocabulary: Vocabulary
    words: Sparse
    hub_penalty: np.ndarray  # less for hubs, which are near to everything

    @classmethod
    def of(cls, sample: Texts, vocabulary: Vocabulary) -> tuple["Sample", Neighbourhoods]:
        words = vocabulary.vectors(sample.index)
        stored = sample.embeddings.astype(np.float16)
        kept = heaviest(words, ANCHOR_TERMS)
        anchors = cls(list(sample.hashes), stored, vocabulary, kept, np.ones(len(sample.hashes)))
        near, similarity = anchors._nearest(sample, anchors.centred, words)
        chosen = np.bincount(near.ravel(), minlength=len(sample.hashes)) / near.shape[1]
        anchors.hub_penalty = ((chosen + 0.5) / 1.5) ** -0.5
        return anchors, anchors._view(sample.index, anchors.embeddings, words, near, similarity)

    @cached_property
    def embeddings(self) -> np.ndarray:
        return self.stored.astype(np.float32)

    @cached_property
    def centred(self) -> np.ndarray:
        return self._centre(self.embeddings)

    @cached_property
    def row(self) -> dict[str, int]:
        return {text_hash: row for row, text_hash in enumerate(self.hashes)}

    def _centre(self, embeddings: np.ndarray) -> np.ndarray:
        return unit(embeddings - CENTRING * self.embeddings.mean(axis=0))

    def view(self, batch: Texts) -> Neighbourhoods:
        # In double precision, rounding does not vary with the size of the batch.
        embeddings = batch.embeddings.astype(np.float64)
        words = self.vocabulary.vectors(batch.index)
        near, similarity = self._nearest(batch, self._centre(embeddings), words)
        return self._view(batch.index, embeddings, words, near, similarity)

    def _nearest(
        self, batch: Texts, centred: np.ndarray, words: Sparse
    ) -> tuple[np.ndarray, np.ndarray]:
        dense, by_term = self.centred.T.astype(centred.dtype), self.words.T.tocsr()
        near, similarity = [], []
        for start in range(0, len(batch.hashes), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            both = (centred[rows] @ dense + (words[rows] @ by_term).toarray()) / 2
            for row, text_hash in enumerate(batch.hashes[rows]):
                if text_hash in self.row:
                    both[row, self.row[text_hash]] = -1  # no text is its own neighbour
            near.append(best_columns(both, NEIGHBOURS))
            similarity.append(np.take_along_axis(both, near[-1], 1))
        return np.concatenate(near), np.concatenate(similarity)

    def _view(
        self,
        index: Index,
        embeddings: np.ndarray,
        words: Sparse,
        near: np.ndarray,
        similarity: np.ndarray,
    ) -> Neighbourhoods:
        # Weights follow similarity itself, not rank, so in a small collection they fade away.
        pull = similarity.clip(0) ** 2 * self.hub_penalty[near] * NEIGHBOUR_PULL / NEIGHBOURS
        own = (1 / (1 + pull.sum(axis=1, keepdims=True))).astype(embeddings.dtype)
        links = from_columns(near.copy(), (pull * own).astype(embeddings.dtype), len(self.hashes))
        return Neighbourhoods(
            index, embeddings, self._centre(embeddings), words, near, similarity, links, own
        )
