"""Keeps what checking reads again and again, until the store's revision of it changes."""

import threading
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from graphcat.corrections import Correction
from graphcat.digests import digest
from graphcat.store import checks, documents, tags, taxonomies
from graphcat.store.database import Database
from graphcat.store.marker import Marker, marker_of
from graphcat.taxonomy import Taxonomy

_Value = TypeVar("_Value")


def random_order(ids: Iterable[str]) -> list[str]:
    """Always the same, so that documents which come later take their fair places in the sample."""
    return sorted(ids, key=lambda id: digest("sample", id))


@dataclass(frozen=True)
class Listing:
    hashes: Mapping[str, str]  # of the texts, by document id

    @cached_property
    def in_random_order(self) -> list[str]:
        return random_order(self.hashes)


@dataclass(frozen=True)
class Answers:
    corrections: Mapping[str, Correction]
    drawn: frozenset[str]  # the random sample, answered or not

    @classmethod
    def read(cls, db: Database, name: str) -> "Answers":
        return cls(tags.corrections(db, name), frozenset(checks.drawn(db, name)))

    def leave_open(self, id: str) -> bool:
        """Whether it may be chosen. Answering only the sample's hard ones would make it unfair."""
        return id not in self.corrections and id not in self.drawn


class Recall:
    """A revision is read before what it stands for, so a copy is never older than its revision."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[tuple[Any, ...], Any]] = {}
        self._locks: dict[Hashable, threading.Lock] = {}

    def keep(self, what: Hashable, revision: tuple[Any, ...], read: Callable[[], _Value]) -> _Value:
        with self._locks.setdefault(what, threading.Lock()):
            if what not in self._kept or self._kept[what][0] != revision:
                self._kept[what] = revision, read()
            value: _Value = self._kept[what][1]
            return value

    def forget(self, what: Hashable) -> None:
        with self._locks.setdefault(what, threading.Lock()):
            self._kept.pop(what, None)

    def taxonomy(self, db: Database, name: str | None) -> Taxonomy:
        return self.taxonomy_of(db, taxonomies.choose(db, name))

    def taxonomy_of(self, db: Database, stored: taxonomies.Stored) -> Taxonomy:
        name, revision = stored.name, (db, stored.fingerprint)
        return self.keep(("taxonomy", name), revision, lambda: taxonomies.load(db, name))

    def listing(self, db: Database, marker: Marker) -> Listing:
        revision = db, marker.gc_documents
        return self.keep("documents", revision, lambda: Listing(documents.hashes(db)))

    def answers(self, db: Database, name: str, marker: Marker | None = None) -> Answers:
        marker = marker or marker_of(db)
        revision = db, marker.gc_documents, marker.gc_answers
        return self.keep(("answers", name), revision, lambda: Answers.read(db, name))

    def note_edits(self, name: str, edited: tags.Edited) -> None:
        def change(answers: Answers) -> Answers:
            merged = {**answers.corrections, **edited.changed}
            return replace(answers, corrections={id: c for id, c in merged.items() if c})

        self._advance(name, edited.revisions, change)

    def draw(self, db: Database, name: str, ids: Sequence[str]) -> None:
        revisions = checks.mark_drawn(db, name, ids)
        self._advance(name, revisions, lambda old: replace(old, drawn=old.drawn.union(ids)))

    def _advance(
        self, name: str, revisions: tuple[str, str], change: Callable[[Answers], Answers]
    ) -> None:
        """One's own write need not be read back, unless another has come before it."""
        what, (before, after) = ("answers", name), revisions
        with self._locks.setdefault(what, threading.Lock()):
            if what in self._kept and (revision := self._kept[what][0])[-1] == before:
                self._kept[what] = (*revision[:-1], after), change(self._kept[what][1])
