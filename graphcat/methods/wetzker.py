"""Wetzker's two classifiers (section III). A tag's confidence is its cosine."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np

from graphcat.corpus.vectors import Sparse
from graphcat.corpus.vocabulary import Vocabulary
from graphcat.decision import Decision, Limits
from graphcat.methods.base import Batch, Evidence, Method, Training
from graphcat.taxonomy import Taxonomy


@dataclass
class _ByCosine(Method):
    vocabulary: Vocabulary
    profiles: Sparse

    @abstractmethod
    def _choose(
        self, cosines: np.ndarray, taxonomy: Taxonomy, limits: Limits
    ) -> tuple[str, list[str]]:
        """The guess, and the categories chosen."""

    def _scores(self, batch: Batch, taxonomy: Taxonomy) -> np.ndarray:
        cosines = (self.vocabulary.vectors(batch.index) @ self.profiles.T).toarray()
        return cosines * batch.allowed(taxonomy.ids)

    def _decide(self, batch: Batch, taxonomy: Taxonomy, limits: Limits) -> list[Decision]:
        return [
            self._decision(cosines, taxonomy, limits) for cosines in self._scores(batch, taxonomy)
        ]

    def _decision(self, cosines: np.ndarray, taxonomy: Taxonomy, limits: Limits) -> Decision:
        if not cosines.any():
            return Decision(reason="It has no term in common with any category.")
        guess, chosen = self._choose(cosines, taxonomy, limits)
        score = {id: float(cosines[taxonomy.column[id]]) for id in chosen}
        sure = [id for id in chosen if score[id] >= (limits.min_confidence or 0)]
        tags = taxonomy.most_specific(sorted(sure, key=lambda id: -score[id]))[: limits.top]
        reason = "" if tags else "Its best cosine is under --min-confidence."
        return Decision(guess, {id: score[id] for id in tags}, reason)

    def _evidence(self, batch: Batch, taxonomy: Taxonomy, guess: str | None) -> Evidence:
        scores = dict(zip(taxonomy.ids, self._scores(batch, taxonomy)[0].tolist(), strict=True))
        if guess is None:
            return Evidence(scores, {})
        shared = self.vocabulary.vectors(batch.index) * self.profiles[[taxonomy.column[guess]]]
        terms = (batch.index.spelling(self.vocabulary.terms[c]) for c in shared.indices)
        return Evidence(scores, dict(zip(terms, shared.data.tolist(), strict=True)))


@dataclass
class Flat(_ByCosine):
    """The most similar categories, by their unpropagated vectors."""

    @classmethod
    def fit(cls, training: Training) -> Self:
        return cls(training.profiles.vocabulary, training.profiles.own)

    def _choose(
        self, cosines: np.ndarray, taxonomy: Taxonomy, limits: Limits
    ) -> tuple[str, list[str]]:
        order = np.argsort(-cosines, kind="stable")[: np.count_nonzero(cosines)]
        leaves = (taxonomy.ids[c] for c in order if not taxonomy.children[taxonomy.ids[c]])
        best = [taxonomy.ids[column] for column in order[: limits.top or 1]]
        return next(leaves, best[0]), best


@dataclass
class Levelwise(_ByCosine):
    """Figure 1: walks down from the top, by the propagated vectors."""

    needs_graph = True

    @classmethod
    def fit(cls, training: Training) -> Self:
        assert training.graph
        vocabulary = training.profiles.vocabulary
        return cls(vocabulary, training.graph.propagated_profiles(training.taxonomy, vocabulary))

    def _choose(
        self, cosines: np.ndarray, taxonomy: Taxonomy, limits: Limits
    ) -> tuple[str, list[str]]:
        def similarity(id: str) -> float:
            return cosines[taxonomy.column[id]]

        ends, seen = [], set[str]()
        pending: list[str | None] = [None]
        while pending:
            node = pending.pop()
            children = taxonomy.children[node]
            scores = np.array([similarity(child) for child in children])
            if node is not None and (not scores.any() or scores.max() < similarity(node)):
                ends.append(node)
            elif scores.any():
                kept = {children[i] for i in kept_children(scores, limits.alpha)} - seen
                seen |= kept
                pending += sorted(kept)
        # Pruned vectors can leave a term to a category but not to its ancestors.
        ends = ends or [taxonomy.ids[int(cosines.argmax())]]
        guess = max(ends, key=similarity)
        while any(map(similarity, taxonomy.children[guess])):
            guess = max(taxonomy.children[guess], key=similarity)
        return guess, ends


def kept_children(scores: np.ndarray, alpha: float) -> list[int]:
    """Steps 3 to 5: those above mean + alpha * deviation, or else the best."""
    threshold = alpha if math.isinf(alpha) else scores.mean() + alpha * scores.std()
    return np.flatnonzero(scores > max(threshold, 0)).tolist() or [int(scores.argmax())]
