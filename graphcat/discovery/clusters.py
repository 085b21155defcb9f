"""Groups of documents that their own centre describes better than any category's name does.

The candidates are the branches of one tree over all documents, tagged or not, as a missing topic
usually hides inside a wrong tag. They are chosen greedily, as in facility location: each adds the
most to how well the documents are described, given the names and the groups before it.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from graphcat.corpus.vectors import Sparse, sparse_unit, unit

SAMPLE = 4000  # documents; the tree takes time and memory that are quadratic in this
_KEYWORDS = 0.25  # the weight of shared keywords, against 1 for the embeddings
_HEAD_START = 0.15  # by which a group's centre is nearer than a name that is just as apt
_FEWEST, _FEWEST_IN_A_SMALL_ONE = 10, 3  # documents in a group
_NAMED = 0.75  # the cosine with a name from which a group is that category
_ALIKE = 0.93  # the correlation of two names' cosines, over the documents
_SYNONYMS = 0.72  # is enough where the bare names have this cosine too


def missing_topics(
    embeddings: np.ndarray, keywords: Sequence[Mapping[str, float]], names: np.ndarray, limit: int
) -> list[list[int]]:
    """Takes each document's vector and weighted keywords. Gives rows, the most typical first."""
    if len(embeddings) < 2 * _FEWEST_IN_A_SMALL_ONE:
        return []
    texts = _centred(embeddings)
    groups = _branches(texts, _matrix(keywords))
    if not groups:
        return []
    centres = unit(np.array([texts[group].sum(axis=0) for group in groups]))
    cosines, described = centres @ texts.T, np.zeros(len(texts), np.float32)
    is_open = np.ones(len(groups), bool)
    if len(names):
        apart = _centred(names) if len(names) > 1 else unit(names - embeddings.mean(axis=0))
        described = (texts @ apart.T).max(axis=1)
        is_open = (centres @ apart.T).max(axis=1) < _NAMED
    described, chosen, is_taken = (
        described + _HEAD_START,
        list[list[int]](),
        np.zeros(len(texts), bool),
    )
    while len(chosen) < limit:
        gains = (cosines - described).clip(0).sum(axis=1) * is_open
        if gains[best := int(gains.argmax())] <= 0:
            break
        chosen.append(sorted(groups[best], key=lambda row: -cosines[best, row]))
        described, is_taken[groups[best]] = np.maximum(described, cosines[best]), True
        is_open &= [not is_taken[group].any() for group in groups]
    return chosen


def alike(
    embeddings: np.ndarray, names: np.ndarray, labels: np.ndarray, used: Sequence[int]
) -> list[tuple[int, int]]:
    """Pairs of categories that draw the same documents, the most alike first.

    `labels` are the vectors of the bare names. One category of each pair is among the `used`.
    """
    if len(embeddings) < _FEWEST or not used:
        return []
    texts = _centred(embeddings)
    spread = names @ (texts.T @ texts)
    scale = np.sqrt((spread * names).sum(axis=1)).clip(1e-9)
    correlation, meaning = (
        spread[used] @ names.T / np.outer(scale[used], scale),
        labels[used] @ labels.T,
    )
    is_alike = (correlation >= _ALIKE) | (np.minimum(correlation, meaning) >= _SYNONYMS)
    pairs = {
        (min(used[row], other), max(used[row], other)): correlation[row, other]
        + meaning[row, other]
        for row, other in np.argwhere(is_alike).tolist()
        if used[row] != other
    }
    return sorted(pairs, key=lambda pair: -pairs[pair])


def _centred(vectors: np.ndarray) -> np.ndarray:
    return unit(vectors - vectors.mean(axis=0)).astype(np.float32)


def _matrix(keywords: Sequence[Mapping[str, float]]) -> Sparse:
    column = {key: at for at, key in enumerate(sorted(set().union(*keywords)))}
    weights = np.array([weight for found in keywords for weight in found.values()], np.float32)
    columns = np.array([column[key] for found in keywords for key in found], int)
    starts = np.cumsum([0, *map(len, keywords)])
    return sparse_unit(Sparse((weights, columns, starts), shape=(len(keywords), len(column) + 1)))


def _branches(texts: np.ndarray, keywords: Sparse) -> list[list[int]]:
    """Those of an average-linkage tree that are neither tiny nor most of the documents."""
    likeness = (texts @ texts.T + _KEYWORDS * (keywords @ keywords.T).toarray()) / (1 + _KEYWORDS)
    members = [[row] for row in range(len(texts))]
    for one, other in linkage(squareform((1 - likeness).clip(0), checks=False), "average")[:, :2]:
        members.append(members[int(one)] + members[int(other)])
    fewest = min(_FEWEST, max(_FEWEST_IN_A_SMALL_ONE, len(texts) // 25))
    return [group for group in members if fewest <= len(group) <= len(texts) / 2]
