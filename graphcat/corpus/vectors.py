"""Arithmetic on rows of dense and sparse matrices."""

from typing import TypeAlias

import numpy as np
from scipy import sparse

Sparse: TypeAlias = sparse.csr_array
_NARROW = 200  # columns


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)


def scale_rows(rows: Sparse, factors: np.ndarray) -> Sparse:
    data = rows.data * np.repeat(factors, np.diff(rows.indptr))
    return Sparse((data.astype(np.float32), rows.indices, rows.indptr), shape=rows.shape)


def sparse_unit(rows: Sparse) -> Sparse:
    return scale_rows(rows, 1 / np.maximum(np.sqrt(rows.multiply(rows).sum(axis=1)), 1e-9))


def product(rows: Sparse, other: Sparse) -> np.ndarray:
    """Where `other` is narrow and each of its rows is used often, it is quicker as an array."""
    if rows.nnz > 4 * other.shape[0] and other.shape[1] <= _NARROW:
        return np.asarray(rows @ other.toarray())
    return np.asarray((rows @ other).toarray())


def inverse_frequency(holding: np.ndarray, documents: int) -> np.ndarray:
    """ln(|D| / n(t)). One imagined empty document keeps a lone document's terms above zero."""
    return np.log((documents + 1) / np.maximum(holding, 1)).astype(np.float32)


def tfidf(counts: Sparse, idf: np.ndarray) -> Sparse:
    """Wetzker's equation 1, each row scaled to unit length."""
    data = (1 + np.log(counts.data, dtype=np.float32)) * idf[counts.indices]
    return sparse_unit(Sparse((data, counts.indices, counts.indptr), shape=counts.shape))


def with_entries(
    data: np.ndarray, columns: np.ndarray, starts: np.ndarray, kept: np.ndarray, width: int
) -> Sparse:
    """Rows that hold only the `kept` entries of these."""
    starts = np.searchsorted(np.flatnonzero(kept), starts).astype(starts.dtype)
    return Sparse((data[kept], columns[kept], starts), shape=(len(starts) - 1, width))


def heaviest(rows: Sparse, keep: int) -> Sparse:
    """Each row's largest entries; ties go to the earlier column."""
    if np.diff(rows.indptr).max(initial=0) <= keep and rows.has_canonical_format:
        return rows
    row = np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))
    order = np.lexsort((rows.indices, -rows.data, row))
    kept = order[np.arange(len(order)) - rows.indptr[row] < keep]
    return Sparse((rows.data[kept], (row[kept], rows.indices[kept])), shape=rows.shape)


def best_columns(scores: np.ndarray, keep: int) -> np.ndarray:
    """Each row's highest-scoring columns, best first."""
    keep = min(keep, scores.shape[1])
    columns = np.sort(np.argpartition(scores, -keep, axis=1)[:, -keep:], axis=1)
    order = np.argsort(-np.take_along_axis(scores, columns, 1), axis=1, kind="stable")
    return np.take_along_axis(columns, order, 1)


def from_columns(columns: np.ndarray, values: np.ndarray, width: int) -> Sparse:
    """A sparse matrix from the same number of entries in each row."""
    starts = np.arange(len(columns) + 1) * columns.shape[1]
    return Sparse((values.ravel(), columns.ravel(), starts), shape=(len(columns), width))


def softmax(scores: np.ndarray) -> np.ndarray:
    raised = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -40))
    return raised / raised.sum(axis=1, keepdims=True)


def sigmoid(scores: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(scores, -40, 40)))


def largest(rows: np.ndarray, keep: int) -> Sparse:
    """Each row's largest entries, rounded so that the size of a batch leaves no trace."""
    columns = best_columns(rows, keep)
    values = np.take_along_axis(rows, columns, 1).round(5).astype(np.float32)
    return from_columns(columns, values, rows.shape[1])


def distinct(values: np.ndarray) -> np.ndarray:
    """As `np.unique`, whose hash table takes ten times as long as sorting many integers."""
    ordered = np.sort(values)
    return ordered[np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)]]
