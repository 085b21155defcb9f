"""The stored documents as one run sees them: their language, and their words."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Protocol

import numpy as np

from graphcat.corpus.basis import basis_of
from graphcat.corpus.index import Index
from graphcat.digests import digest
from graphcat.documents import Document
from graphcat.errors import InputError
from graphcat.files.spool import Spooled
from graphcat.progress import Progress
from graphcat.rounding import two_figures
from graphcat.sources.indexed import IndexedSource
from graphcat.store import documents, marker
from graphcat.store.database import Database
from graphcat.store.documents import Entry
from graphcat.text.cleaning import CLEANING_VERSION, own_text
from graphcat.text.language import OPENING, SAMPLE, Language, detect_language
from graphcat.workers import HERE, Workers

NAME = "the collection"
_PAGE = 10_000  # entries

Early = Mapping[tuple[str, str], np.ndarray]  # vectors not stored yet, by embedder and text hash


class Entries(Protocol):
    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Entry]: ...


@dataclass
class Texts:
    """Some documents' words: counted already, or left for a worker to count."""

    language: str
    content: Index | list[Document]

    def index(self) -> Index:
        if isinstance(self.content, Index):
            return self.content
        return IndexedSource.of("", "", self.language, self.content).index


def _fingerprint(entries: Sequence[Entry]) -> str:
    return digest(CLEANING_VERSION, [(entry.id, entry.hash) for entry in entries])


class Collection:
    def __init__(
        self, db: Database, progress: Progress, workers: Workers = HERE, early: Early | None = None
    ) -> None:
        self.db, self.progress, self.workers, self.early = db, progress, workers, early or {}
        if not documents.any_stored(db):
            raise InputError("There are no documents yet. Add some with `graphcat ingest PATH`.")

    @cached_property
    def entries(self) -> Entries:
        """Listed when first needed, so that work on a few documents never lists them all."""
        return Spooled(documents.entries(self.db), _PAGE)

    def where(self, holds: Callable[[Entry], bool]) -> Entries:
        """Those whose words are counted come first, so that they share batches."""
        counted = self._rows if "counted" in vars(self) else {}
        first = (entry for entry in (self.basis if counted else ()) if entry.id in counted)
        rest = (entry for entry in self.entries if entry.id not in counted)
        return Spooled(filter(holds, chain(first, rest)), _PAGE)

    @cached_property
    def basis(self) -> list[Entry]:
        """The documents that are learnt from."""
        return sorted(basis_of(self.entries, lambda entry: (entry.hash, entry.length)))

    @cached_property
    def scale(self) -> float:
        """How many documents each one of the basis stands for, to two figures."""
        return two_figures(len(self.entries) / len(self.basis))

    @cached_property
    def fingerprint(self) -> str:
        return _fingerprint(self.basis)

    @cached_property
    def language(self) -> Language:
        """The one that the user gave, or else the documents' main one."""
        known = marker.marker_of(self.db)
        if known.language:
            return Language(known.language)
        sample = documents.first_by_hash(self.db, SAMPLE)
        stamp = digest(CLEANING_VERSION, list(sample.values()))
        if known.detected and known.detected_from == stamp:
            return Language(known.detected, known.mixed)
        openings = documents.openings(self.db, list(sample), OPENING)
        language = detect_language(own_text(d.title, d.text) for d in openings)
        code, mixed = language.code, language.mixed
        marker.note(self.db, detected=code, mixed=mixed, detected_from=stamp)
        if (known.detected, known.mixed) != (code, mixed):
            others = ", mixed with others" * mixed
            self.progress.note(f"Language: {code}{others}. Choose another with --language.")
        return language

    @cached_property
    def counted(self) -> IndexedSource:
        """The words of the basis."""
        return self.indexed(self.basis, self.language.code)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {id: row for row, id in enumerate(self.counted.ids)}

    def indexed(self, entries: Sequence[Entry], language: str) -> IndexedSource:
        def read() -> Iterable[Document]:
            with self.progress.step("Counting words", len(entries)) as advance:
                for document in documents.read(self.db, entries):
                    yield document
                    advance(1)

        return IndexedSource.of(NAME, _fingerprint(entries), language, read())

    def texts(self, entries: list[Entry], language: str) -> tuple[list[Entry], Texts]:
        """Less those that another command has changed meanwhile."""
        is_counted = "counted" in vars(self) and self.counted.language == language
        if is_counted and entries and all(entry.id in self._rows for entry in entries):
            index = self.counted.index.select([self._rows[entry.id] for entry in entries])
            return entries, Texts(language, index)
        found = list(documents.read(self.db, entries))
        read = {document.id for document in found}
        return [entry for entry in entries if entry.id in read], Texts(language, found)
