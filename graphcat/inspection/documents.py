"""Reads documents as an ingest does, and keeps only an account of them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Any

from graphcat.documents import Columns, Document
from graphcat.documents.choices import Choices
from graphcat.documents.columns import is_heading
from graphcat.documents.finding import find_files
from graphcat.documents.kinds import recognise
from graphcat.documents.many import read_files
from graphcat.documents.outline import Outline
from graphcat.files.file import File, Problem, in_encoding
from graphcat.inspection.kinds import describe
from graphcat.progress import Progress

_SAMPLE = 200  # documents that are kept to judge the file by
_EXAMPLE = 200  # characters
_TYPES = {bool: "true or false", int: "number", float: "number", list: "list"}
_TYPES |= {date: "date", datetime: "date and time", str: "text"}


@dataclass
class Column:
    name: str
    role: str  # id, title, text, question, files or property
    type: str  # of a property's stored values; "empty" where it has none
    example: Any = None


@dataclass
class Part:
    """A table or a whole file; or several that are read alike."""

    name: str  # of the first
    kind: str
    encoding: str | None  # none for a format that is not plain text
    header: int | None = None  # its line; 0 where a table has none
    sheet: str = ""
    files: int = 0
    documents: int = 0
    columns: list[Column] = field(default_factory=list)


@dataclass
class DocumentsRead:
    count: int = 0
    blank: int = 0  # rows with no title and no text
    first: list[Document] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # as an ingest prints them
    skipped: list[Problem] = field(default_factory=list)
    sample: list[Document] = field(default_factory=list, repr=False)


class _Noting(Progress):
    def __init__(self, notes: list[str]) -> None:
        self._notes = notes

    def note(self, message: str) -> None:
        self._notes.append(message)


class _Tally:
    def __init__(self, part: Part, outline: Outline | None) -> None:
        self.part, self._outline = part, outline
        self._types: dict[str, Counter[str]] = defaultdict(Counter)
        self._examples: dict[str, Any] = {}
        self._own: dict[str, str] = {}  # an example for each role
        self._last = ""

    def add(self, document: Document) -> None:
        self.part.files += document.file != self._last
        self.part.documents += not document.is_blank
        self._last = document.file
        if document.naming == "column":
            self._own.setdefault("id", document.id)
        for role, text in (("title", document.title), ("text", document.text[:_EXAMPLE])):
            if text:
                self._own.setdefault(role, text)
        for name, value in document.fields.items():
            self._types[name][_TYPES.get(type(value), "text")] += 1
            self._examples.setdefault(name, value)

    def finished(self) -> Part:
        known = self._outline.columns if self._outline else ()
        for name, role, kept in known or [(name, "property", name) for name in self._types]:
            types = " or ".join(type for type, _ in self._types[kept].most_common())
            if role in ("property", "files"):
                column = Column(name, role, types or "empty", self._examples.get(kept))
            else:  # a text that joins several columns is an example of none of them
                is_alone = sum(other == role for _, other, _ in known) == 1
                column = Column(name, role, "text", self._own.get(role) if is_alone else None)
            self.part.columns.append(column)
        return self.part


def inspect_documents(path: str | Path, columns: Columns, limit: int) -> DocumentsRead:
    with find_files([path], columns) as found:
        return inspect_files(in_encoding(found, columns.encoding), Choices(columns), Path(), limit)


def inspect_files(
    files: Sequence[File | Problem], choices: Choices, base: Path, limit: int
) -> DocumentsRead:
    read, last = DocumentsRead(), None
    tallies: dict[object, _Tally] = {}
    for file, item in read_files(files, choices, base, _Noting(read.notes)):
        if isinstance(item, Problem):
            read.skipped.append(item)
            continue
        assert file
        if last != (file, item.layout):
            last, tally = (file, item.layout), _tally(tallies, file, item, choices)
        tally.add(item)
        read.blank += item.is_blank
        if not item.is_blank:
            read.count += 1
            read.first += [item] * (read.count <= limit)
            read.sample += [item] * (read.count <= _SAMPLE)
    read.parts = [tally.finished() for tally in tallies.values()]
    return read


def _tally(tallies: dict[object, _Tally], file: File, first: Document, choices: Choices) -> _Tally:
    kind, encoding = describe(recognise(file, lambda key: is_heading(key, choices.headings)))
    outline = first.layout.outline if first.layout else None
    if (kind, encoding, outline) not in tallies:
        header, sheet = (outline.header, outline.sheet) if outline else (None, "")
        tallies[kind, encoding, outline] = _Tally(
            Part(file.name, kind, encoding, header, sheet), outline
        )
    return tallies[kind, encoding, outline]
