"""One page of the documents that meet some conditions and a search."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphcat.corrections import USER
from graphcat.errors import InputError
from graphcat.model_answers import model_of
from graphcat.records import Cells, Result
from graphcat.store import documents, tags
from graphcat.store.database import Database
from graphcat.text.html import readable
from graphcat.text.marking import Segment, matches, segments, snippet
from graphcat.workspace.ordering import in_order
from graphcat.workspace.recall import Recall
from graphcat.workspace.searching import Found
from graphcat.workspace.snapshot import Snapshot

_OPENING = 3000  # characters in which a snippet's match is looked for first
_FURTHER = 10_000_000  # and then, for the whole page


@dataclass
class ShownTag:
    id: str
    name: str
    path: str
    confidence: float
    by_person: bool
    by_model: str | None  # the language model that chose it


@dataclass
class Decided:
    id: str
    title: str
    fields: Cells
    tags: list[ShownTag]
    classified: bool  # even if no category fits
    corrected: bool


@dataclass
class Listed(Decided):
    marked_title: list[Segment]
    snippet: list[Segment]


@dataclass
class Page:
    total: int
    offset: int
    documents: list[Listed]


def decided(result: Result, snapshot: Snapshot) -> Decided:
    taxonomy, corrected = snapshot.taxonomy, result.id in snapshot.corrections
    shown = [
        ShownTag(
            id, taxonomy[id].name, taxonomy.path[id], confidence, method == USER, model_of(method)
        )
        for id, confidence, method in result.tags
        if id in taxonomy.path
    ]
    classified = result.scored or corrected
    return Decided(result.id, result.title, result.fields, shown, classified, corrected)


def matching_rows(snapshot: Snapshot, where: Sequence[str], found: Found | None) -> np.ndarray:
    """After a search, the best come first."""
    if found is None:
        return snapshot.select(where)
    rows = np.array([row for row in map(snapshot.row.get, found.ids) if row is not None], int)
    return rows[snapshot.chosen(where)[rows]]


def page_of(
    snapshot: Snapshot,
    recall: Recall,
    where: Sequence[str],
    found: Found | None,
    sort: str | None,
    descending: bool,
    offset: int,
    limit: int,
    around: str | None,
) -> Page:
    if offset < 0 or limit < 1:
        raise InputError("`offset` counts from 0, and `limit` is at least 1.")
    rows = matching_rows(snapshot, where, found)
    sort = sort or ("graphcat.relevance" if found else "graphcat.id")
    rows = in_order(snapshot, recall, rows, sort, descending)
    if around in snapshot.row and len(places := np.flatnonzero(rows == snapshot.row[around])):
        offset = int(places[0]) // limit * limit
    ids = [snapshot.ids[row] for row in rows[offset : offset + limit].tolist()]
    results = list(tags.results(snapshot.db, snapshot.taxonomy.name, ids, _OPENING))
    pattern = found.pattern if found else None
    further = _further_on(snapshot.db, results, pattern) if pattern else {}
    listed = [
        Listed(
            **vars(decided(result, snapshot)),
            marked_title=segments(result.title[:300], matches(result.title[:300], pattern)),
            snippet=snippet(further.get(result.id, result.opening), pattern),
        )
        for result in results
    ]
    return Page(len(rows), offset, listed)


def _further_on(
    db: Database, results: Sequence[Result], pattern: re.Pattern[str]
) -> dict[str, str]:
    """The part around the first match, of the texts whose openings have none."""
    ids = [result.id for result in results if not pattern.search(result.opening)]
    parts = {}
    for document in documents.openings(db, ids, _FURTHER // len(ids)) if ids else ():
        if first := pattern.search(document.text):
            start = max(0, first.start() - _OPENING // 2)
            parts[document.id] = readable(document.text[start : start + _OPENING])
    return parts
