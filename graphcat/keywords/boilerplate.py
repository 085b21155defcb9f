"""Finds the wording that many documents repeat, such as a shop's terms or a firm's disclaimer.

A run of words is known by a hash of its stems, in which all numbers are alike.
"""

from zlib import crc32

import numpy as np

from graphcat.corpus.index import Index
from graphcat.corpus.vectors import distinct
from graphcat.text.words import BREAK, MINOR

WORDS = 5  # in a run; fewer would take set phrases of the subject for boilerplate
SHARE, FEWEST = 0.03, 6  # of the documents must hold a run
SAMPLE = 3000  # documents that are looked at
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def _runs(index: Index) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The place of each word among the tokens; then each run's first word, and its hash."""
    stems = (MINOR if term.removeprefix(MINOR).isdigit() else term for term in index.terms)
    codes = np.array([crc32(stem.encode()) for stem in stems], np.uint64)
    places = np.flatnonzero(index.stream != index.number[BREAK])
    words, rows, count = codes[index.stream[places]], index.rows_at(places), len(places) - WORDS + 1
    if count <= 0:
        return places, np.empty(0, int), np.empty(0, np.uint64)
    hashes = np.zeros(count, np.uint64)
    for step in range(WORDS):
        hashes = hashes * _MIXER + words[step : step + count]
    starts = np.flatnonzero(rows[:count] == rows[WORDS - 1 :])
    return places, starts, hashes[starts]


def repeated_runs(texts: Index) -> np.ndarray:
    """Takes texts that differ from each other."""
    places, starts, hashes = _runs(texts)
    runs, numbers = np.unique(hashes, return_inverse=True)
    in_text = distinct(numbers * len(texts) + texts.rows_at(places[starts]))
    holders = np.bincount(in_text // len(texts), minlength=len(runs))
    return runs[holders >= max(FEWEST, SHARE * len(texts))]


def is_boilerplate(index: Index, repeated: np.ndarray) -> np.ndarray:
    """For each token, whether it lies in one of these runs."""
    found = np.zeros(len(index.tokens), bool)
    if len(repeated):
        places, starts, hashes = _runs(index)
        starts = starts[np.isin(hashes, repeated)]
        for step in range(WORDS):
            found[places[starts + step]] = True
    return found


def own_words(index: Index, repeated: np.ndarray) -> list[str]:
    """The terms that occur mostly in boilerplate. Their other uses are mostly variants of it."""
    inside = np.bincount(index.stream[is_boilerplate(index, repeated)], minlength=len(index.terms))
    is_own = 2 * inside > np.bincount(index.stream, minlength=len(index.terms))
    return [index.terms[term] for term in np.flatnonzero(is_own & index.major).tolist()]
