"""The parts of a score. Learning and tagging both compute them here.

Each part is centred within a document and divided by its spread over the sample. A spread is
measured the first time it is needed, which is on the sample, and is stored with the model.
"""

from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from graphcat.corpus.neighbours import Neighbourhoods, Sample
from graphcat.corpus.vectors import Sparse, scale_rows, unit
from graphcat.methods.adaptive import tuning

Parts = dict[str, np.ndarray]


@dataclass
class Spreads:
    known: dict[str, float] = field(default_factory=dict)

    def scaled(self, name: str, scores: np.ndarray) -> np.ndarray:
        centred = scores - scores.mean(axis=1, keepdims=True)
        if name not in self.known:
            spread = float(centred.std())
            self.known[name] = spread if spread > 1e-6 else 1.0
        return centred / self.known[name]


@dataclass
class Seed:
    """What the names alone say."""

    names: np.ndarray  # centred
    name_bias: np.ndarray
    profiles: Sparse
    profile_bias: np.ndarray
    profile_weight: float
    spreads: Spreads

    def score(self, view: Neighbourhoods, blended: np.ndarray) -> np.ndarray:
        scaled = self.spreads.scaled
        by_name = scaled("name", blended @ self.names.T - self.name_bias)
        by_profile = scaled("profile", (view.words @ self.profiles.T).toarray() - self.profile_bias)
        return scaled("seed", by_name + self.profile_weight * by_profile)


@dataclass
class CorrectionRidge:
    """Kernel ridge regression on the corrected documents."""

    rows: np.ndarray  # in the sample
    columns: np.ndarray  # the categories that corrections speak of
    weights: np.ndarray
    bias: np.ndarray

    def kernel(self, view: Neighbourhoods, anchors: Sample) -> np.ndarray:
        lexical = (view.words @ anchors.words[self.rows].T).toarray()
        return view.centred @ anchors.centred[self.rows].T + lexical

    def score(self, view: Neighbourhoods, anchors: Sample, width: int) -> np.ndarray:
        scores = np.zeros((len(view.own), width), view.centred.dtype)
        scores[:, self.columns] = self.kernel(view, anchors) @ self.weights - self.bias
        return scores


@dataclass
class SelfTrained:
    """What one round of self-training has learnt from the sample's labels."""

    labels: Sparse  # sample documents by categories
    centroids: np.ndarray
    evidence: Sparse  # terms by categories: ln(p(term | category) / p(term)), less `baseline`
    baseline: np.ndarray
    sizes: np.ndarray
    spreads: Spreads

    @classmethod
    def of(
        cls,
        labels: Sparse,
        weights: np.ndarray,
        view: Neighbourhoods,
        blended: np.ndarray,
        names: np.ndarray,
    ) -> "SelfTrained":
        documents, categories = labels.shape
        weighted = scale_rows(labels, weights)
        centroids = unit(weighted.T @ unit(blended) + tuning.NAME_DOCUMENTS * names)
        usual = view.words.sum(axis=0) * tuning.BAYES_SMOOTHING / categories + 1e-9
        mass = Sparse(view.words.T @ weighted)
        baseline = np.log1p(mass.sum(axis=0) / (usual.sum() + 1e-9))
        sizes = np.log((labels.sum(axis=0) + 1) / (documents / categories + 1) + 0.05)
        sizes -= sizes.clip(0, tuning.SIZE_SLACK)
        return cls(
            labels, centroids, scale_rows(mass, 1 / usual).log1p(), baseline, sizes, Spreads()
        )

    def parts(self, view: Neighbourhoods, blended: np.ndarray) -> Parts:
        scaled = self.spreads.scaled
        length = view.words.sum(axis=1)[:, None]
        bayes = (view.words @ self.evidence).toarray() - self.baseline * length
        bayes /= length + tuning.FEW_WORDS
        return {
            "meaning": scaled("meaning", unit(blended) @ self.centroids.T),
            "words": scaled("words", bayes),
            "neighbours": tuning.VOTE * scaled("vote", (view.links @ self.labels).toarray()),
            "category size": tuning.SIZE * self.sizes[None, :],
        }

    def total(self, parts: Parts) -> np.ndarray:
        return self.spreads.scaled("total", reduce(np.add, parts.values()))


def fixed_parts(
    seed: np.ndarray, named: np.ndarray, taught: np.ndarray | None, seed_weight: float
) -> Parts:
    """The parts that stay the same in every round."""
    parts = {"name": seed_weight * seed, "mentions": tuning.MENTION * (seed_weight + 2) / 3 * named}
    if taught is not None:
        parts["corrections"] = seed_weight * taught
    return parts
