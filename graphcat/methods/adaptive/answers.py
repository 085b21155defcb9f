"""Learns from answers, in closed form, on top of the names-only model.

It is a Gaussian process whose prior mean is the names-only chances. Each answer's leave-one-out
score comes at no extra cost. Those scores say how far the names can be trusted, and calibrate a
probability for each category on its own, so that a text may have any number of tags.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphcat.corpus.vectors import Sparse, best_columns, largest, sigmoid
from graphcat.corrections import Correction
from graphcat.methods.adaptive.readings import Kernel, Readings, kernel
from graphcat.taxonomy import Taxonomy

NOISE = 0.6  # of an answer; more makes a wrong one do less harm, and a right one teach less
PARTIAL_NOISE = 2.0  # of an answer that only adds or refuses, as the rest of it is a guess
FOOTHOLD = 1.5  # how many answers a name or an example is worth, once the layer has taken over
TAKEOVER = 20  # answers at which it has half taken over from the names-only chances
SOFTNESS = 2.0  # the softmax temperature of the leanings
MOST_ANSWERS = 4000  # that teach; the fit is cubic in this
CANDIDATES = 6  # of each answered text, which calibrate the probabilities
KEPT = 20  # chances of each text; the rest are too small to matter
_FOR_SCIPY = range(400, 1200)  # texts
_FEW = 5  # answers, at which the noise is doubled: so few cannot outvote a wrong one
# In log-odds. Leaving an answer out loses the one that stood for its kind, which understates.
_UNDERSTATED = 0.2
_TRUST_PRIOR = 6.0  # how firmly the names are trusted before the answers say otherwise
_CURVE_PRIOR = np.array([6.0, 6.0, 1.0, 3.0])  # and each weight of the curve
_IDENTITY = np.array([0.0, 1.0, 0.0, 0.0])  # the curve that leaves a score as it is


@dataclass
class AnswerLayer:
    answered: Readings
    corrections: list[Correction]
    ids: list[str]  # the candidates, and any other category that an answer uses
    weights: np.ndarray  # for the answered texts, then the footholds
    trust: float  # in the names-only chances
    curve: np.ndarray
    left_out: Sparse  # each answered text's chances, had it not been answered

    @classmethod
    def fit(
        cls,
        answered: Readings,
        corrections: Sequence[Correction],
        reliabilities: Sequence[float],
        footholds: Readings,
        foothold_columns: np.ndarray,
        candidates: Sequence[str],
        taxonomy: Taxonomy,
        kernel: Kernel = kernel,
    ) -> "AnswerLayer":
        """Footholds are the names and examples, which give every category a text to start from."""
        used = {id for c in corrections for id in c.about if id in taxonomy.categories}
        ids = [*candidates, *sorted(used.difference(candidates))]
        count, texts = len(answered), answered + footholds
        prior = _prior(texts, count, len(ids))
        truth, stated = _targets(corrections, ids, taxonomy, len(texts))
        is_whole = np.asarray(stated[:count].all(axis=1))
        truth[np.arange(count, len(texts)), foothold_columns] = FOOTHOLD * _taken_over(count)
        inverse = precision(kernel(texts, texts), is_whole, np.asarray(reliabilities))
        # Both are nearly all zeros, and the inverse is symmetric.
        by_truth, by_prior = ((Sparse(cells.T) @ inverse).T for cells in (truth, prior * stated))
        own = np.diag(inverse)[:count, None]
        # Least squares on the two leave-one-out residuals.
        missed, expected = (by[:count][is_whole] / own[is_whole] for by in (by_truth, by_prior))
        trust = ((missed * expected).sum() + _TRUST_PRIOR) / ((expected**2).sum() + _TRUST_PRIOR)
        trust = float(np.clip(trust, 0, 1.5))
        weights = by_truth - trust * by_prior
        left_out = np.where(stated, truth, trust * prior)[:count] - weights[:count] / own
        curve = _calibrate(left_out[is_whole], truth[:count][is_whole])
        curve = curve + np.array([_UNDERSTATED * _taken_over(count), 0, 0, 0])
        chances = largest(_probabilities(left_out, curve), KEPT)
        return cls(
            answered, list(corrections), ids, weights.astype(np.float32), trust, curve, chances
        )

    def scores(
        self, texts: Readings, to_answered: np.ndarray, to_footholds: np.ndarray
    ) -> np.ndarray:
        """Takes the texts' kernels with the answered ones and with the footholds."""
        likeness = np.hstack([to_answered, to_footholds])
        prior = _prior(texts, len(self.answered), len(self.ids))
        return np.asarray(self.trust * prior + likeness @ self.weights)

    def chances(self, texts: Readings, footholds: Readings) -> np.ndarray:
        scores = self.scores(texts, kernel(texts, self.answered), kernel(texts, footholds))
        return _probabilities(scores, self.curve)


def precision(
    likeness: np.ndarray, is_whole: np.ndarray, reliabilities: np.ndarray | float = 1.0
) -> np.ndarray:
    """The inverse of the kernel with its noise. The texts after `is_whole` are footholds."""
    noise = np.full(len(likeness), NOISE)
    whole = NOISE * (1 + _FEW / len(is_whole)) if len(is_whole) else NOISE
    noise[: len(is_whole)] = np.where(is_whole, whole, max(whole, PARTIAL_NOISE)) / reliabilities**2
    # SciPy's is twice as quick, but is slow to load, and stops every other thread meanwhile.
    if len(noise) not in _FOR_SCIPY:
        return np.linalg.inv(likeness + np.diag(noise))
    from scipy import linalg

    return np.asarray(linalg.inv(likeness + np.diag(noise)))


def _taken_over(answers: int) -> float:
    return answers / (answers + TAKEOVER)


def _prior(texts: Readings, answers: int, width: int) -> np.ndarray:
    """Soft leanings teach better than chances, but need answers to be calibrated by."""
    share, dense = _taken_over(answers), np.zeros((len(texts), width))
    blend = (1 - share) * texts.chances + share * texts.leanings
    dense[:, : blend.shape[1]] = blend.toarray()
    return dense


def _targets(
    corrections: Sequence[Correction], ids: Sequence[str], taxonomy: Taxonomy, rows: int
) -> tuple[np.ndarray, np.ndarray]:
    """1 where a category applies, and which cells the answers speak of at all."""
    column = {id: i for i, id in enumerate(ids)}
    truth, stated = np.zeros((rows, len(ids))), np.ones((rows, len(ids)), bool)
    for row, correction in enumerate(corrections):
        about = [column[id] for id in correction.about if id in column]
        truth[row, about] = 1
        if not correction.only:
            refused = taxonomy.with_descendants(taxonomy.column.keys() & correction.not_about)
            stated[row] = False
            stated[row, [*about, *(column[id] for id in refused if id in column)]] = True
    return truth, stated


def _signs(scores: np.ndarray) -> list[np.ndarray]:
    # A smooth clip keeps the order of scores below 0 and above 1.
    share = 0.04 * (np.logaddexp(0, scores / 0.04) - np.logaddexp(0, (scores - 1) / 0.04))
    share = share.clip(1e-4, 1 - 1e-4)
    gap = scores - scores.max(axis=1, keepdims=True)
    return [np.ones_like(gap), np.log(share / (1 - share)), gap, gap == 0]


def _probabilities(scores: np.ndarray, curve: np.ndarray) -> np.ndarray:
    return sigmoid(np.asarray(sum(w * sign for w, sign in zip(curve, _signs(scores), strict=True))))


def _calibrate(scores: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Logistic regression by Newton's method, with a prior that leaves the scores as they are."""
    if not len(scores):
        return _IDENTITY
    best = best_columns(scores, CANDIDATES)
    signs = np.column_stack([sign.ravel() for sign in _signs(np.take_along_axis(scores, best, 1))])
    right, curve = np.take_along_axis(truth, best, 1).ravel(), _IDENTITY.copy()
    for _ in range(30):
        found = sigmoid(signs @ curve)
        slope = signs.T @ (right - found) - _CURVE_PRIOR * (curve - _IDENTITY)
        bend = (signs.T * (found * (1 - found)).clip(0.02)) @ signs + np.diag(_CURVE_PRIOR)
        # No weight may turn the order of the scores around.
        free = np.flatnonzero(np.append(True, (curve[1:] > 0) | (slope[1:] > 0)))
        curve[free] += np.linalg.solve(bend[np.ix_(free, free)], slope[free])
        curve[1:] = curve[1:].clip(0)
    return curve
