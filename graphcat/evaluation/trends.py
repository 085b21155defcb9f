"""Tells shares that rise or fall over time from those that only vary by chance."""

import math

import numpy as np

_FEWEST = 10  # documents with a tag, and without it, below which the normal curve is no guide
_FALSE_DISCOVERIES = 0.05


def directions(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """1, -1 or 0 for each category. `counts` has a row for each period, of `totals` documents."""
    counts, totals = counts[totals > 0], totals[totals > 0]
    found, tagged = np.zeros(counts.shape[1], int), counts.sum(axis=0)
    tested = np.flatnonzero(np.minimum(tagged, totals.sum() - tagged) >= _FEWEST)
    if len(totals) > 1 and len(tested):
        z = _cochran_armitage(counts[:, tested], totals)
        chances = np.array([math.erfc(abs(score) / math.sqrt(2)) for score in z])
        found[tested] = np.sign(z) * _benjamini_hochberg(chances)
    return found


def _cochran_armitage(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Each category's z. Periods are scored by their documents' ranks, so stray dates weigh little.

    It is scaled down by the scatter about the line, so that one busy month is no trend.
    """
    scores = totals.cumsum() - totals / 2 - totals.sum() / 2
    share = counts.sum(axis=0) / totals.sum()
    excess, variance = counts - np.outer(totals, share), share * (1 - share)
    z = scores @ excess / np.sqrt(variance * (totals @ scores**2))
    scatter = (excess**2 / totals[:, None]).sum(axis=0) / variance - z**2
    return z / np.sqrt(np.maximum(1, scatter / max(1, len(totals) - 2)))


def _benjamini_hochberg(chances: np.ndarray) -> np.ndarray:
    """Among hundreds of categories, some would pass a single test by chance."""
    ordered = np.sort(chances)
    bounds = _FALSE_DISCOVERIES * np.arange(1, len(chances) + 1) / len(chances)
    return chances <= ordered[ordered <= bounds].max(initial=-1)
