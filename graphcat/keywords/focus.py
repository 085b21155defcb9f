"""Tells words that mark a subject ("orbit") from words that turn up anywhere ("happened")."""

from zlib import crc32

import numpy as np

from graphcat.corpus.index import Index
from graphcat.corpus.vectors import Sparse, inverse_frequency, tfidf, unit

USUAL_FOCUS = 0.1  # assumed of a word until enough documents say otherwise
_THEMES, _STARTS = 64, 8191
_FEWEST_DOCUMENTS = 300  # with fewer, there are no themes to find


def term_focus(index: Index, terms: np.ndarray) -> np.ndarray:
    """The mean cosine between the documents that hold each term, over the main themes."""
    if len(index) < _FEWEST_DOCUMENTS or not len(terms):
        return np.full(len(terms), USUAL_FOCUS)
    words = tfidf(index.counts, inverse_frequency(index.holding, len(index)))[:, terms]
    # A few steps of power iteration: latent semantic analysis, roughly and quickly.
    # A term's random start follows its spelling, so that one more document changes little.
    starts = np.random.default_rng(0).standard_normal((_STARTS, _THEMES), np.float32)
    themes = words @ starts[[crc32(index.terms[t].encode()) % _STARTS for t in terms.tolist()]]
    for _ in range(3):
        themes = words @ (words.T @ np.linalg.qr(themes - themes.mean(axis=0))[0])
    themes = unit(np.linalg.qr(themes - themes.mean(axis=0))[0])
    holds = Sparse((np.ones_like(words.data), words.indices, words.indptr), shape=words.shape)
    hits = index.holding[terms]
    cosine = (((holds.T @ themes).astype(float) ** 2).sum(axis=1) - hits) / (hits * (hits - 1.0))
    return (cosine.clip(0.005, 0.3) * hits + 3 * USUAL_FOCUS) / (hits + 3)
