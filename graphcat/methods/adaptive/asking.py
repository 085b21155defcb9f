"""Chooses the texts whose answers would teach the most."""

import numpy as np

from graphcat.methods.adaptive.answers import NOISE, precision
from graphcat.methods.adaptive.readings import Readings, kernel

POOL = 1500  # texts that are chosen among; the choice is quadratic in this


def worth_asking(pool: Readings, scores: np.ndarray, known: Readings, limit: int) -> list[int]:
    """Greedily, the text whose answer most lowers the variance of the unsure ones.

    The least sure texts alone are mostly oddities, which teach nothing about the rest.
    """
    covariance = kernel(pool, pool, np.float32)
    if len(known):
        between = kernel(pool, known, np.float32)
        covariance -= between @ precision(known, np.empty(0, bool)).astype(np.float32) @ between.T
    ranked = np.sort(np.pad(scores.clip(0, 1), ((0, 0), (1, 0))), axis=1)
    doubt, chosen = (1 - ranked[:, -1] + ranked[:, -2]).astype(np.float32), list[int]()
    for _ in range(min(limit, len(pool))):
        variance = np.diag(covariance) + np.float32(NOISE)
        gain = doubt * (doubt @ np.square(covariance)) / variance
        gain[chosen] = -1
        chosen.append(row := int(gain.argmax()))
        covariance -= np.outer(covariance[row], covariance[row] / variance[row])
    return chosen
