"""From scores to chances: that any category fits a document, and that its guess is right.

Centred scores always have a winner. So a name's cosine is also compared with the document's cosines
to some 280 general topics, which says what a name with no bearing on it would get.
"""

import re
from dataclasses import dataclass
from importlib.resources import files
from statistics import NormalDist

import numpy as np

from graphcat.corpus.neighbours import Neighbourhoods, Sample
from graphcat.corpus.vectors import sigmoid, softmax
from graphcat.methods.adaptive.self_training import NameScores

# A logistic curve over `Confidence.signs`. `benchmarks/confidence.py` fits it.
WEIGHTS = np.array([-2.22, 1.2, 0.3, 0.75, 0.33, 2.65, 0.19])

# These are in standard deviations of the cosines to the general topics.
_ALWAYS_FITS = 2.4  # above the general topics
_STRAY = 2.5  # below the collection's median; less leaves more real documents untagged
_BEYOND_CHANCE = 0.45  # by which the median document must beat chance, or the topics hardly fit
_STANDS_OUT = 1.0  # by which a document must beat chance where they hardly do
_ENOUGH = 2000  # documents, beyond which more do not make a guess surer


def general_topics() -> list[str]:
    text = files(__package__).joinpath("general_topics.txt").read_text("utf-8")
    return re.split(r"\s*[,\n]\s*", text.strip())


@dataclass
class Confidence:
    general: np.ndarray  # the vectors of the general topics
    sample_cosines: np.ndarray  # the best of each document in the sample
    mean: float  # of a usual document's cosines to the general topics
    spread: float
    shares: np.ndarray  # of each category among the sample's guesses, where 1 is an even share
    agreement: float  # Cohen's kappa between the guesses and the plain nearest names
    least_fit: float = 0.0
    doubt: float = 0.0  # the chance that the topics are not this collection's at all

    @classmethod
    def fit(
        cls,
        general: np.ndarray,
        names: np.ndarray,
        sample: Sample,
        texts: Neighbourhoods,
        by_name: NameScores,
        scores: np.ndarray,
    ) -> "Confidence":
        (documents, categories), guesses = scores.shape, scores.argmax(axis=1)
        same, chance = float((by_name.cosines.argmax(axis=1) == guesses).mean()), 1 / categories
        cosines = texts.embeddings @ general.T
        fitted = cls(
            general,
            by_name.cosines.max(axis=1),
            float(np.median(cosines.mean(axis=1))),
            max(float(np.median(cosines.std(axis=1))), 1e-6),
            (np.bincount(guesses, minlength=categories) + 0.5) * categories / documents,
            (same - chance) / (1 - chance) if categories > 1 else 1.0,
        )
        fitted.least_fit = min(_ALWAYS_FITS, float(np.median(fitted._fit(texts, by_name))) - _STRAY)
        beyond = np.median(fitted._beyond_chance(names, sample, texts))
        fitted.doubt = float(sigmoid((_BEYOND_CHANCE - beyond) / 0.1))
        return fitted

    def _fit(self, texts: Neighbourhoods, by_name: NameScores) -> np.ndarray:
        best = texts.blend(by_name.cosines.max(axis=1, keepdims=True), self.sample_cosines[:, None])
        return (best[:, 0] - self.mean) / self.spread

    def _beyond_chance(
        self, names: np.ndarray, sample: Sample, texts: Neighbourhoods
    ) -> np.ndarray:
        """How far the best name is above the best of as many names drawn at random."""
        blended = texts.blend(texts.embeddings, sample.embeddings)
        general = blended @ self.general.T
        best = ((blended @ names.T).max(axis=1) - general.mean(axis=1)) / (
            general.std(axis=1) + 1e-6
        )
        return best - NormalDist().inv_cdf((len(names) - 0.375) / (len(names) + 0.25))

    def fits(
        self,
        names: np.ndarray,
        sample: Sample,
        texts: Neighbourhoods,
        by_name: NameScores,
        scores: np.ndarray,
    ) -> np.ndarray:
        """The chance that any category fits each document. Naming its guess counts for it."""
        named = by_name.mentioned[np.arange(len(scores)), scores.argmax(axis=1)]
        as_others_do = sigmoid((self._fit(texts, by_name) + named - self.least_fit) / 0.3)
        alone = sigmoid((self._beyond_chance(names, sample, texts) + named - _STANDS_OUT) / 0.6)
        doubt = self.doubt if len(names) > 1 else 1.0  # a lone name has no rival to beat
        return (1 - doubt) * as_others_do + doubt * alone

    def signs(self, texts: Neighbourhoods, by_name: NameScores, scores: np.ndarray) -> np.ndarray:
        """For each document, what tells a right guess from a wrong one."""
        guess = np.arange(len(scores)), scores.argmax(axis=1)
        rivals = by_name.cosines.copy()
        rivals[guess] = -np.inf
        spread = (texts.embeddings @ self.general.T).std(axis=1) + 1e-6
        share = np.log(self.shares[guess[1]])
        signs = (
            1.0,
            np.log(softmax(scores)[guess]),
            ((by_name.cosines[guess] - rivals.max(axis=1)) / spread).clip(-2, 2),
            by_name.mentioned[guess],
            np.maximum(share, share * (1 - by_name.clearness[guess])),
            self.agreement,
            np.log(min(len(self.sample_cosines), _ENOUGH)),
        )
        return np.column_stack(np.broadcast_arrays(*signs))


def chances(
    scores: np.ndarray, signs: np.ndarray, fits: np.ndarray, mentioned: np.ndarray
) -> np.ndarray:
    """Each category's chance. What the guess leaves goes to the others, but lifts none above it.

    A text that names another category may be about both, so that one need not share with the guess.
    """
    right = sigmoid(signs @ WEIGHTS)[:, None]
    shares = softmax(scores)
    best = shares.max(axis=1, keepdims=True)
    left = np.where(mentioned, np.inf, (1 - right) / (1 - best + 1e-9))
    others = shares * np.minimum(left, right / best)
    return fits[:, None] * np.where(shares == best, right, others)
