"""Texts as the names-only model leaves them: all that learning from answers needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy import sparse

from graphcat.corpus.vectors import Sparse


@dataclass
class Readings:
    hashes: list[str]
    embeddings: np.ndarray  # centred
    words: Sparse
    chances: Sparse  # of each text's likeliest candidates
    leanings: Sparse  # the same, but soft enough to show which candidates are alike
    fits: np.ndarray  # the chance that any category fits
    flaws: list[str]  # why a text can have no tag, or nothing

    def __len__(self) -> int:
        return len(self.hashes)

    @cached_property
    def by_column(self) -> tuple[Sparse, Sparse]:
        """The words and the leanings' roots, as `kernel` multiplies by them."""
        return self.words.T.tocsr(), self.leanings.sqrt().T.tocsr()

    def select(self, rows: Sequence[int]) -> "Readings":
        at = np.asarray(rows, int)
        hashes, flaws = [self.hashes[row] for row in rows], [self.flaws[row] for row in rows]
        found = self.chances[at], self.leanings[at], self.fits[at]
        return Readings(hashes, self.embeddings[at], self.words[at], *found, flaws)

    def __add__(self, other: "Readings") -> "Readings":
        return Readings(
            self.hashes + other.hashes,
            np.concatenate([self.embeddings, other.embeddings]),
            Sparse(sparse.vstack([self.words, other.words], "csr")),
            Sparse(sparse.vstack([self.chances, other.chances], "csr")),
            Sparse(sparse.vstack([self.leanings, other.leanings], "csr")),
            np.concatenate([self.fits, other.fits]),
            self.flaws + other.flaws,
        )


class Kernel(Protocol):
    def __call__(self, one: Readings, other: Readings, dtype: type = ...) -> np.ndarray: ...


def kernel(one: Readings, other: Readings, dtype: type = np.float64) -> np.ndarray:
    """How alike two texts are, in meaning, in words, and in what the names say of them."""
    meaning: np.ndarray = one.embeddings.astype(dtype) @ other.embeddings.astype(dtype).T
    words = (one.words @ other.by_column[0]).toarray()
    names = (one.leanings.sqrt() @ other.by_column[1]).toarray()
    return meaning * (0.5 + meaning.clip(0)) + 0.7 * (words + names) + 0.1
