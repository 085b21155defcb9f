"""Scores from the names, sharpened by what the collection's own labels then teach.

Each part of a score is centred within a document, and divided by its spread over the sample.
"""

from dataclasses import dataclass, field
from functools import cached_property, reduce

import numpy as np

from graphcat.corpus.neighbours import Neighbourhoods, Sample
from graphcat.corpus.vectors import Sparse, product, scale_rows, softmax, unit
from graphcat.methods.adaptive import tuning
from graphcat.methods.adaptive.names import mentions

Parts = dict[str, np.ndarray]  # documents by categories, for each kind of evidence

_BEST_DOCUMENTS = 5  # whose cosines say whether the collection holds a category at all
_SHORTFALL = 0.1  # by which their mean may fall short of the usual one at no cost
_CLEAR_MATCH = 0.6  # a cosine beyond which the usual one is not held against a category
_LEAD = 0.07  # by which one name's mean cosine may lead the next in a collection of many topics


@dataclass
class Spreads:
    known: dict[str, float] = field(default_factory=dict)

    def scaled(self, name: str, scores: np.ndarray, *, measure: bool) -> np.ndarray:
        """Fitting measures each spread on the sample. Scoring only uses it."""
        centred = scores - scores.mean(axis=1, keepdims=True)
        if measure:
            self.known[name] = max(float(centred.std()), 1e-6)
        return centred / self.known[name]


@dataclass
class NameModel:
    """What the names say of a document, before any self-training."""

    names: np.ndarray
    profiles: Sparse
    profile_bias: np.ndarray
    phrases: list[list[list[str]]]  # the runs of terms that count as mentioning each category
    weight: float
    plain_weight: float
    handicaps: np.ndarray  # in cosine, of the other categories where one topic dominates
    spreads: Spreads
    trust: np.ndarray  # in each category's mentions
    best_cosines: np.ndarray  # of each name in the sample; infinite if its words are in use
    usual_cosine: float = 0.0

    @classmethod
    def fit(
        cls,
        names: np.ndarray,
        profiles: Sparse,
        phrases: list[list[list[str]]],
        unused: np.ndarray,
        sample: Sample,
        texts: Neighbourhoods,
    ) -> "NameModel":
        weight = tuning.NAME_WEIGHT * (len(sample.hashes) / len(names) / 50) ** -tuning.NAME_FADE
        bias, empty = profiles @ texts.words.mean(axis=0) / 2, np.empty(0)
        plain = tuning.PLAIN_NAME * (weight / tuning.NAME_WEIGHT) ** 2
        means = texts.embeddings.mean(axis=0) @ names.T
        dominance = _dominance(means)
        weights = weight, plain + tuning.ONE_TOPIC * dominance, dominance * (means.max() - means)
        model = cls(names, profiles, bias, phrases, *weights, Spreads(), empty, empty)
        seed, cosines, _ = model._by_meaning(sample, texts, measure=True)
        model.trust = _trust_in_mentions(mentions(texts.index, phrases) > 0, seed)
        best = np.sort(cosines, axis=0)[-_BEST_DOCUMENTS:].mean(axis=0)
        model.usual_cosine = min(float(best[seed.argmax(axis=1)].mean()), _CLEAR_MATCH)
        model.best_cosines = np.where(unused, best, np.inf).astype(np.float32)
        return model

    @cached_property
    def _by_term(self) -> Sparse:
        return self.profiles.T.tocsr()

    @cached_property
    def centred(self) -> np.ndarray:
        return unit(self.names - self.names.mean(axis=0)) if len(self.names) > 1 else self.names

    def _by_meaning(
        self, sample: Sample, texts: Neighbourhoods, *, measure: bool
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        def scaled(name: str, scores: np.ndarray) -> np.ndarray:
            return self.spreads.scaled(name, scores, measure=measure)

        blended = texts.blend(texts.centred, sample.centred) + texts.centred / 2
        by_profile = (texts.words @ self._by_term).toarray() - self.profile_bias
        seed = scaled("name", blended @ self.centred.T)
        seed = scaled("seed", seed + tuning.PROFILE * scaled("profile", by_profile))
        cosines = texts.embeddings @ self.names.T
        return seed, cosines, self.plain_weight * scaled("plain", cosines)

    def read(self, sample: Sample, texts: Neighbourhoods) -> "NameScores":
        seed, cosines, plain = self._by_meaning(sample, texts, measure=False)
        mentioned = mentions(texts.index, self.phrases)
        named = tuning.MENTION * mentioned * self.trust
        # No category is owed documents. One that the collection neither names nor comes close to
        # gets only those that name it, or fit its name well by themselves.
        shortfall = np.maximum(self.best_cosines, cosines) - self.usual_cosine + _SHORTFALL
        clearness = (2 * cosines / _CLEAR_MATCH - 1).clip(0, 1)
        behind = self.handicaps * (1 - clearness) / self.spreads.known["plain"]
        against = tuning.NO_EVIDENCE * np.minimum(shortfall, 0) - self.plain_weight * behind
        plain = plain + against * (mentioned == 0)
        parts = {"name": self.weight * seed + plain, "mentions": (self.weight + 2) / 3 * named}
        return NameScores(seed + named + plain, parts, cosines, mentioned > 0, clearness)


@dataclass
class NameScores:
    first: np.ndarray  # gives the labels of the first round
    parts: Parts  # stay the same in every round
    cosines: np.ndarray  # of the documents as they are, to the names as they are
    mentioned: np.ndarray
    clearness: np.ndarray  # 0 to 1: how far a name speaks for a text, however small its category


def _dominance(mean_cosines: np.ndarray) -> float:
    """From 0 to 1: how surely the collection has one topic, which centring would take away."""
    lead = np.ptp(np.sort(mean_cosines)[-2:])
    return float(np.clip(lead / _LEAD - 1, 0, 1))


def _trust_in_mentions(named: np.ndarray, seed: np.ndarray) -> np.ndarray:
    """A name weighs more if it is rare, if authors here tend to name their topic, and if the
    documents that use it are about it by their meaning too."""
    times = named.sum(axis=0)
    rarity = np.log((len(named) + 1) / (times + 1))
    habit = min(named[np.arange(len(named)), seed.argmax(axis=1)].mean() / tuning.USUAL_NAMING, 2)
    precision = ((softmax(2 * seed) * named).sum(axis=0) + 1) / (times + 2)
    return (rarity * habit**2 * np.sqrt(2 * precision)).astype(np.float32)


@dataclass
class SelfTrained:
    """What the last round of self-training learnt from the sample's labels."""

    labels: Sparse  # the sample's documents by categories
    centroids: np.ndarray
    word_weights: Sparse  # terms by categories: ln(p(term | category) / p(term)), less `baseline`
    baseline: np.ndarray
    sizes: np.ndarray
    spreads: Spreads

    @classmethod
    def fit(
        cls, names: np.ndarray, by_name: NameScores, sample: Sample, texts: Neighbourhoods
    ) -> tuple["SelfTrained", np.ndarray]:
        """Also gives the sample's scores."""
        blended = unit(texts.blend(texts.centred, sample.centred))
        scores = Spreads().scaled("first", by_name.first, measure=True)
        fixed = {"names": reduce(np.add, by_name.parts.values())}
        for _ in range(tuning.ROUNDS):
            shares = softmax(scores / tuning.SHARPNESS)
            labels = Sparse((shares * (shares > 0.02)).astype(np.float32))
            trained = cls._of(labels, names, texts.words, blended)
            scores = trained.total(
                fixed | trained.parts(texts, blended, by_name, measure=True), measure=True
            )
        return trained, scores

    @classmethod
    def _of(
        cls, labels: Sparse, names: np.ndarray, words: Sparse, blended: np.ndarray
    ) -> "SelfTrained":
        centroids = unit(labels.T @ blended + tuning.NAME_DOCUMENTS * names)
        usual = words.sum(axis=0) * tuning.SMOOTHING / len(names) + 1e-9
        mass = Sparse(words.T @ labels)
        baseline = np.log1p(mass.sum(axis=0) / (usual.sum() + 1e-9))
        sizes = np.log((labels.sum(axis=0) + 1) / (labels.sum() / len(names) + 1) + 0.05)
        sizes -= sizes.clip(0, tuning.SIZE_SLACK)
        weights = scale_rows(mass, 1 / usual).log1p()
        return cls(labels, centroids, weights, baseline, sizes, Spreads())

    def parts(
        self,
        texts: Neighbourhoods,
        blended: np.ndarray,
        by_name: NameScores,
        *,
        measure: bool = False,
    ) -> Parts:
        length = texts.words.sum(axis=1)[:, None]
        # The 1 added to the length keeps a single known word from deciding a text.
        bayes = (product(texts.words, self.word_weights) - self.baseline * length) / (length + 1)
        return {
            "meaning": self.spreads.scaled("meaning", blended @ self.centroids.T, measure=measure),
            "words": self.spreads.scaled("words", bayes, measure=measure),
            "neighbours": tuning.VOTE * np.log((texts.links @ self.labels).toarray() + 0.02),
            "category size": tuning.SIZE
            * np.maximum(self.sizes, self.sizes * (1 - by_name.clearness)),
        }

    def total(self, parts: Parts, *, measure: bool = False) -> np.ndarray:
        return self.spreads.scaled("total", reduce(np.add, parts.values()), measure=measure)
