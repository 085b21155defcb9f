"""Purity and closeness of sequences: section 3.2, adapted to sources that count exactly."""

from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np

from graphcat.sources.base import Group, Source

PURE = 4.0  # the least purity of a base sequence (section 3.2.2)
_PAPER_DEPTH = 100
_PAGES_A_STEP = 2_500  # a smaller source gets one page of depth for this many


def gp_score(pages: Iterable[tuple[int, int]]) -> float:
    """Equation 6: the sum of five shares, each given as a part and a whole."""
    return sum(part / whole for part, whole in pages)


def depths(size: int) -> list[int]:
    step = min(_PAPER_DEPTH, max(1, size // _PAGES_A_STEP))
    return [step * i for i in range(1, 6)]


def purities(sequences: Sequence[Group], source: Source) -> list[float]:
    """With pages ranked by keywords held, the share that hold two or more, at five depths."""
    # A page holds two of the keywords exactly if it holds one whichever is left out.
    queries = [tuple(combinations(s, len(s) - 1)) if s else ((),) for s in sequences]
    levels = depths(source.size())
    counts = source.count(queries, distinct=True)
    return [gp_score((min(count, depth), depth) for depth in levels) for count in counts]


def closeness(joint: np.ndarray, hits_a: np.ndarray, hits_b: np.ndarray) -> np.ndarray:
    """count(A AND B) / (count(A) * count(B)); zero if either has no hits."""
    return joint / np.maximum(np.outer(hits_a, hits_b), 1)
