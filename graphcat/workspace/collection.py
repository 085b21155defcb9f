"""The stored documents as one run sees them: their language, and their words."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from graphcat.digests import digest
from graphcat.documents import Document
from graphcat.errors import InputError
from graphcat.progress import Progress
from graphcat.sources.indexed import IndexedSource
from graphcat.store import documents, marker
from graphcat.store.database import Database
from graphcat.store.documents import Entry
from graphcat.text.cleaning import CLEANING_VERSION, own_text
from graphcat.text.language import OPENING, SAMPLE, Language, detect_language

NAME = "the collection"


def _fingerprint(entries: Sequence[Entry]) -> str:
    return digest(CLEANING_VERSION, [(entry.id, entry.hash) for entry in entries])


class Collection:
    def __init__(self, db: Database, progress: Progress) -> None:
        self.db, self.progress = db, progress
        if not documents.any_stored(db):
            raise InputError("There are no documents yet. Add some with `graphcat ingest PATH`.")

    @cached_property
    def entries(self) -> list[Entry]:
        """Listed when first needed, so that work on a few documents never lists them all."""
        return documents.entries(self.db)

    @cached_property
    def fingerprint(self) -> str:
        return _fingerprint(self.entries)

    @cached_property
    def language(self) -> Language:
        """The one that the user gave, or else the documents' main one."""
        known = marker.marker_of(self.db)
        if known.language:
            return Language(known.language)
        if known.detected and known.detected_from == self.fingerprint:
            return Language(known.detected, known.mixed)
        sample = [e.id for e in sorted(self.entries, key=lambda e: e.hash)[:SAMPLE]]
        openings = documents.openings(self.db, sample, OPENING)
        language = detect_language(own_text(d.title, d.text) for d in openings)
        code, mixed = language.code, language.mixed
        marker.note(self.db, detected=code, mixed=mixed, detected_from=self.fingerprint)
        if (known.detected, known.mixed) != (code, mixed):
            others = ", mixed with others" * mixed
            self.progress.note(f"Language: {code}{others}. Choose another with --language.")
        return language

    @cached_property
    def whole(self) -> IndexedSource:
        return self.indexed(self.entries, self.language.code)

    def indexed(self, entries: Sequence[Entry], language: str) -> IndexedSource:
        def read() -> Iterator[Document]:
            with self.progress.step("Counting words", len(entries)) as advance:
                for document in documents.read(self.db, entries):
                    yield document
                    advance(1)

        return IndexedSource.of(NAME, _fingerprint(entries), language, read())

    def part(self, entries: Sequence[Entry], language: str) -> tuple[IndexedSource, list[int]]:
        """An index that holds these documents, and their rows in it."""
        built = "whole" in vars(self) and self.whole.language == language
        source = self.whole if built else self.indexed(entries, language)
        wanted = {entry.id for entry in entries}
        return source, [row for row, id in enumerate(source.ids) if id in wanted]
