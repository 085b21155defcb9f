"""The stored documents as one run sees them: their language, and their words."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from graphcat.digests import digest
from graphcat.documents import Document
from graphcat.errors import InputError
from graphcat.progress import Progress
from graphcat.sources.indexed import IndexedSource
from graphcat.store import documents
from graphcat.store.database import Database
from graphcat.store.documents import Entry
from graphcat.text.cleaning import own_text
from graphcat.text.language import Language, detect_language

NAME = "the collection"
_LANGUAGE_SAMPLE = 300


class Collection:
    def __init__(self, db: Database, progress: Progress) -> None:
        self.db, self.progress = db, progress
        self.entries = documents.entries(db)
        if not self.entries:
            raise InputError("There are no documents yet. Add some with `graphcat ingest PATH`.")

    @cached_property
    def fingerprint(self) -> str:
        return digest([(entry.id, entry.hash) for entry in self.entries])

    @cached_property
    def language(self) -> Language:
        """The one that the user gave, or else the documents' main one."""
        marker = self.db.marker() or {}
        if marker.get("language"):
            return Language(marker["language"])
        if marker.get("detected_from") == self.fingerprint:
            return Language(marker["detected"], marker["mixed"])
        sample = [e.id for e in sorted(self.entries, key=lambda e: e.hash)[:_LANGUAGE_SAMPLE]]
        rows = self.db.read("document_openings", ids=sample, length=1500)
        language = detect_language(own_text(row["title"] or "", row["text"] or "") for row in rows)
        found = {"detected": language.code, "mixed": language.mixed}
        self.db.write("set_marker", properties=found | {"detected_from": self.fingerprint})
        if any(marker.get(key) != value for key, value in found.items()):
            mixed = ", mixed with others" * language.mixed
            self.progress.note(f"Language: {language.code}{mixed}. Choose another with --language.")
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

        return IndexedSource.of(NAME, self.fingerprint, language, read())

    def part(self, entries: Sequence[Entry], language: str) -> tuple[IndexedSource, list[int]]:
        """An index that holds these documents, and their rows in it."""
        built = "whole" in vars(self) and self.whole.language == language
        source = self.whole if built else self.indexed(entries, language)
        wanted = {entry.id for entry in entries}
        return source, [row for row, id in enumerate(source.ids) if id in wanted]
