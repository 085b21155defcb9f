"""Distances between keywords, from hit counts alone."""

import math
from functools import lru_cache

import numpy as np


@lru_cache(100_000)
def gap(hits: int, size: int) -> float:
    """R - r: how much smaller a keyword's circle is than the whole source's."""
    return math.sqrt(math.log10(max(size, hits)) / math.pi) - math.sqrt(math.log10(hits) / math.pi)


def gcd(hits_m: int, hits_n: int, size: int) -> float:
    """Google Core Distance, equation 1."""
    return math.hypot(gap(hits_m, size), gap(hits_n, size))


def agcd(hits_m: int, hits_n: int, size: int) -> float:
    """Adaptive GCD, equation 2: a far rarer keyword becomes the hypotenuse."""
    smaller, larger = sorted((gap(hits_m, size), gap(hits_n, size)))
    if larger >= 2 * smaller:
        return math.sqrt(larger**2 - smaller**2)
    return math.hypot(smaller, larger)


def ngd(hits_x: np.ndarray, hits_y: np.ndarray, hits_xy: np.ndarray, size: int) -> np.ndarray:
    """Cilibrasi and Vitanyi's Normalized Google Distance."""
    x, y = np.log(hits_x), np.log(hits_y)
    return (np.maximum(x, y) - np.log(hits_xy)) / np.maximum(np.log(size) - np.minimum(x, y), 1e-9)


DISTANCES = {"gcd": gcd, "agcd": agcd}
