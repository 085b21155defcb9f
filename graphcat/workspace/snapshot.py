"""Every document's id, tags and columns, without its text, kept in memory as arrays.

Counts and lists both come from `Snapshot.select`, so they agree. A document is known by its row,
which is its place in `ids`.
"""

import threading
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from graphcat.corrections import Correction
from graphcat.documents.conditions import (
    ABSENT,
    Conditions,
    ValueTest,
    column_among,
    condition,
    own_name,
)
from graphcat.store import documents, snapshots, tags
from graphcat.store.database import Database
from graphcat.store.marker import marker_of
from graphcat.taxonomy import Taxonomy

_SAMPLED = 200  # documents


class Column(NamedTuple):
    """The document `rows[i]` has the value `values[codes[i]]`. It may have several, or none."""

    name: str
    values: list[Any]
    rows: np.ndarray
    codes: np.ndarray

    def has(self, test: ValueTest, documents: int) -> np.ndarray:
        found = np.zeros(documents, bool)
        found[self.rows[np.array(test.among(self.values), bool)[self.codes]]] = True
        return found

    def mapped(self, change: Callable[[Any], Any]) -> "Column":
        values, codes = _coded(map(change, self.values))
        return Column(self.name, values, self.rows, codes[self.codes])


class Tags(NamedTuple):
    """Parallel arrays, in the order of the rows. Categories are places in `taxonomy.ids`."""

    rows: np.ndarray
    categories: np.ndarray
    confidences: np.ndarray

    def only(self, kept: np.ndarray) -> "Tags":
        return Tags(*(array[kept] for array in self))


@dataclass
class _Documents:
    revision: str
    ids: list[str]
    names: list[str]
    columns: dict[str, Column] = field(default_factory=dict)
    sampled_values: dict[str, list[Any]] | None = None
    loading: threading.Lock = field(default_factory=threading.Lock)

    @cached_property
    def row(self) -> dict[str, int]:
        return {id: row for row, id in enumerate(self.ids)}


@dataclass
class _Tagging:
    revision: tuple[str, ...]  # of the computed tags, and of the categories in their order
    answers: str
    corrections: Mapping[str, Correction]
    tags: Tags
    classified: np.ndarray
    corrected: np.ndarray
    rolled_up: Tags | None = None


class Snapshot:
    """It never changes. Ask `snapshot` for a new one in each request, and write to no array."""

    def __init__(
        self, db: Database, taxonomy: Taxonomy, documents: _Documents, tagging: _Tagging
    ) -> None:
        self.db, self.taxonomy, self._documents, self._tagging = db, taxonomy, documents, tagging
        self.ids, self.row, self.columns = documents.ids, documents.row, documents.names
        self.tags, self.corrections = tagging.tags, tagging.corrections
        self.classified = tagging.classified  # by a model or by a person, even if with no tag
        self.corrected = tagging.corrected
        self._own_name = cache(partial(own_name, columns=self.columns))

    def conditions(self, where: Sequence[str]) -> Conditions:
        return Conditions(where, self.columns, self.taxonomy)

    def chosen(self, where: Sequence[str]) -> np.ndarray:
        """For each document, whether it meets every condition."""
        return np.ones(len(self.ids), bool) & self.conditions(where).met_by(self)

    def select(self, where: Sequence[str]) -> np.ndarray:
        """The rows of the documents that meet every condition, in the order of their ids."""
        return np.flatnonzero(self.chosen(where))

    def condition(self, name: str, value: str, sign: str = "=") -> str:
        """On `tag`, `classified` or another of graphcat's own names."""
        return condition(self._own_name(name), sign, value)

    def tag_condition(self, id: str, *, exact: bool = False) -> str:
        path = self.taxonomy.path[id]
        reference = path if self.taxonomy.matches(path) == [id] else id
        return self.condition("exact_tag" if exact else "tag", reference)

    def column(self, name: str) -> Column:
        """It is read when it is first needed."""
        name, kept = column_among(self.columns, name), self._documents.columns
        if name not in kept:
            with self._documents.loading:
                kept[name] = kept.get(name) or _read_column(self.db, name, self.ids)
        return kept[name]

    @property
    def sampled_values(self) -> dict[str, list[Any]]:
        """Each column's values in a few documents, which show its kind without reading it all."""
        if self._documents.sampled_values is None:
            ids = self.ids[:: len(self.ids) // _SAMPLED + 1]
            rows = [result.fields for result in tags.results(self.db, self.taxonomy.name, ids, 0)]
            self._documents.sampled_values = {
                name: [row[name] for row in rows if name in row] for name in self.columns
            }
        return self._documents.sampled_values

    @property
    def rolled_up(self) -> Tags:
        """Each document once in each category that it is in or below, with its best confidence."""
        if self._tagging.rolled_up is None:
            self._tagging.rolled_up = _rolled_up(self.tags, self.taxonomy)
        return self._tagging.rolled_up

    def best(self, categories: Collection[str]) -> np.ndarray:
        """Each document's highest confidence in just these categories, or ABSENT."""
        is_asked = np.array([id in categories for id in self.taxonomy.ids], bool)
        found, best = self.tags.only(is_asked[self.tags.categories]), np.full(len(self.ids), ABSENT)
        np.maximum.at(best, found.rows, found.confidences)
        return best

    def has(self, test: ValueTest) -> np.ndarray:
        return self.column(test.column).has(test, len(self.ids))

    def state(self, name: str) -> np.ndarray:
        return self.corrected if name == "corrected" else self.classified


@dataclass
class _Kept:
    loading: threading.Lock = field(default_factory=threading.Lock)
    documents: _Documents | None = None
    taggings: dict[str, _Tagging] = field(default_factory=dict)


# What is kept goes when its Workspace closes the connection.
_KEPT = WeakKeyDictionary[Database, _Kept]()


def snapshot(db: Database, taxonomy: Taxonomy) -> Snapshot:
    """Reads only what has changed since the last call."""
    kept, name = _KEPT.setdefault(db, _Kept()), taxonomy.name
    with kept.loading:
        # The marker is read first, so that a change during the reading is noticed next time.
        marker = marker_of(db)
        if not kept.documents or kept.documents.revision != marker.gc_documents:
            ids = list(documents.ids(db))
            kept.documents = _Documents(marker.gc_documents, ids, tags.columns(db))
            kept.taggings.clear()
        revision, old = (
            (marker.gc_tags, taxonomy.fingerprint, *taxonomy.ids),
            kept.taggings.get(name),
        )
        old = old if old and old.revision == revision else None
        if not old or old.answers != marker.gc_answers:
            corrections = tags.corrections(db, name)
            arrays = _read_tagging(db, taxonomy, kept.documents, corrections, old)
            kept.taggings[name] = _Tagging(revision, marker.gc_answers, corrections, *arrays)
        return Snapshot(db, taxonomy, kept.documents, kept.taggings[name])


def _read_tagging(
    db: Database,
    taxonomy: Taxonomy,
    documents: _Documents,
    corrections: Mapping[str, Correction],
    old: _Tagging | None,
) -> tuple[Tags, np.ndarray, np.ndarray]:
    """With `old`, only the documents whose corrections have changed are read."""
    ids, size = documents.ids, len(documents.ids)
    parts = [(np.zeros(0, int), np.zeros(0, int), np.zeros(0))]
    rows, classified, corrected = np.arange(size), np.ones(size, bool), np.zeros(size, bool)
    if old:
        changed = {id for id, _ in old.corrections.items() ^ corrections.items()}
        ids = sorted(id for id in changed if id in documents.row)
        rows, classified = np.array([documents.row[id] for id in ids], int), old.classified.copy()
        classified[rows] = True
        parts.append(old.tags.only(~np.isin(old.tags.rows, rows)))
    for category, places, confidences in snapshots.tags(db, taxonomy.name, ids):
        if category is None:
            classified[rows[places]] = False
        elif category in taxonomy.column:  # another command may just have added it
            categories = np.full(len(places), taxonomy.column[category])
            parts.append((rows[places], categories, np.array(confidences, float)))
    found = Tags(*map(np.concatenate, zip(*parts, strict=True)))
    corrected[[documents.row[id] for id in corrections if id in documents.row]] = True
    classified[found.rows] = True
    return found.only(np.argsort(found.rows, kind="stable")), classified | corrected, corrected


def _read_column(db: Database, name: str, ids: Sequence[str]) -> Column:
    pairs = [(row, value) for row, value in snapshots.column(db, name, ids) if value != ""]
    values, codes = _coded(value for _, value in pairs)
    return Column(name, values, np.array([row for row, _ in pairs], int), codes)


def _coded(values: Iterable[Any]) -> tuple[list[Any], np.ndarray]:
    """The distinct values, and each given one's place among them. True is not 1."""
    code_of = dict[tuple[type, Any], int]()
    codes = [code_of.setdefault((type(value), value), len(code_of)) for value in values]
    return [value for _, value in code_of], np.array(codes, int)


def _rolled_up(found: Tags, taxonomy: Taxonomy) -> Tags:
    lineages = [[taxonomy.column[above] for above in taxonomy.lineage(id)] for id in taxonomy.ids]
    sizes = np.array(list(map(len, lineages)), int)
    flat = np.array([place for lineage in lineages for place in lineage], int)
    repeats = sizes[found.categories]
    source = np.repeat(np.arange(len(repeats)), repeats)
    step = np.arange(len(source)) - (repeats.cumsum() - repeats)[source]
    categories = flat[(sizes.cumsum() - sizes)[found.categories[source]] + step]
    pairs, place = np.unique(found.rows[source] * len(taxonomy) + categories, return_inverse=True)
    best = np.zeros(len(pairs))
    np.maximum.at(best, place, found.confidences[source])
    return Tags(*np.divmod(pairs, max(1, len(taxonomy))), best)
