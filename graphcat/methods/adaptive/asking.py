"""Chooses the texts whose answers would teach the most."""

import numpy as np

from graphcat.methods.adaptive.answers import NOISE, precision

POOL = 1500  # texts that are chosen among; the choice is quadratic in this


def worth_asking(
    within: np.ndarray, between: np.ndarray, known: np.ndarray, scores: np.ndarray, limit: int
) -> list[int]:
    """Greedily, the text whose answer most lowers the variance of the unsure ones.

    The least sure texts alone are mostly oddities, which teach nothing about the rest. The kernels
    are those of the pool with itself, of the pool with the answered texts, and of those alone.
    """
    covariance = within.astype(np.float32)
    if len(known):
        covariance -= between @ precision(known, np.empty(0, bool)).astype(np.float32) @ between.T
    ranked = np.sort(np.pad(scores.astype(np.float32).clip(0, 1), ((0, 0), (1, 0))), axis=1)
    doubt, chosen = 1 - ranked[:, -1] + ranked[:, -2], list[int]()
    for _ in range(min(limit, len(within))):
        variance = np.diag(covariance) + np.float32(NOISE)
        gain = doubt * (doubt @ np.square(covariance)) / variance
        gain[chosen] = -1
        chosen.append(row := int(gain.argmax()))
        if len(chosen) < limit:
            covariance -= np.outer(covariance[row], covariance[row] / variance[row])
    return chosen
