"""Which columns to read: what the user says now, and what they said of such tables before."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from graphcat.documents.archives import is_present
from graphcat.documents.record import Columns
from graphcat.files.delimited import Row
from graphcat.files.encoding import known_encoding
from graphcat.files.tables import column_key

_REMEMBERED = 200  # tables


@dataclass(frozen=True)
class _Choice:
    file: str
    shape: list[str]  # the keys of all of the table's columns
    columns: Columns


@dataclass
class Choices:
    given: Columns = field(default_factory=Columns)
    earlier: list[_Choice] = field(default_factory=list)  # the latest first
    text_columns: set[str] = field(default_factory=set)  # keys of those that have given texts
    # By file, the options that it takes to read it at all: `encoding` and `records`.
    openings: dict[str, dict[str, str]] = field(default_factory=dict)
    reset: bool = False
    base: Path = Path()  # the folder that files are named from
    replacing: bool = False  # the ids are meant to be those of stored documents
    # The stored texts of the documents with these ids.
    stored_texts: Callable[[Sequence[str]], dict[str, str]] = lambda ids: {}

    @classmethod
    def load(cls, given: Columns, saved: str | None) -> "Choices":
        tables, text_columns, *openings = json.loads(saved or "[[], []]")
        earlier = [_Choice(t["file"], t["shape"], Columns(**t["columns"])) for t in tables]
        return cls(given, earlier, set(text_columns), *openings)

    def saved(self) -> str:
        tables = list(map(asdict, self.earlier))
        return json.dumps([tables, sorted(self.text_columns), self.openings])

    def recall(self, files: Sequence[str]) -> dict[str, dict[str, str]]:
        """For each file, the earlier options that hold again. Those given now are remembered."""
        encoding = self.given.encoding and known_encoding(self.given.encoding)
        given = {"encoding": encoding, "records": self.given.records}
        stated = {name: value for name, value in given.items() if value}
        by_name = {Path(file).name: file for file in self.openings}
        recalled = {}
        for file in files if stated or by_name else ():
            old = by_name.get(Path(file).name)
            known = (
                old if old and file not in self.openings and self._has_moved(old, file) else file
            )
            before = self.openings.pop(known, {})
            kept = {} if self.reset else {n: v for n, v in before.items() if n not in stated}
            if kept or stated:
                self.openings[file], recalled[file] = kept | stated, kept
        return recalled

    def records(self, file: str) -> str | None:
        return self.given.records or self.openings.get(file, {}).get("records")

    @property
    def headings(self) -> set[str]:
        """The keys of the columns that the user has named, now or before."""
        stated = (self.given, *(choice.columns for choice in self.earlier))
        return {column_key(name) for columns in stated for name in columns.names}

    @property
    def sheet_names(self) -> set[str]:
        """The sheets that the user has named, now or before."""
        return {*self.given.sheets, *(n for choice in self.earlier for n in choice.columns.sheets)}

    def header_row(self, file: str, head: Sequence[Row]) -> int | None:
        """The line given, or else the one that holds the headings that were pointed out before."""
        if self.given.header_row is not None or self.reset:
            return self.given.header_row
        for choice in self.earlier:
            if choice.columns.header_row == 0 and choice.file == file:
                return 0
            for line, cells in head if choice.columns.header_row else ():
                if _overlap(choice.shape, list(map(column_key, cells))) > 0.5:
                    return line
        return None

    def sheets(self, file: str, headers: Mapping[str, Sequence[str]]) -> Sequence[str]:
        """Those given, or else those chosen before in this workbook or in one like it."""
        if self.given.sheets or self.reset:
            return self.given.sheets
        for choice in self.earlier:
            names = [name for name in headers if choice.columns.has_sheet(name)]
            shapes = (list(map(column_key, headers[name])) for name in names)
            if names and (choice.file == file or any(_is_like(choice.shape, s) for s in shapes)):
                return names
        return ()

    def for_table(self, file: str, header: Sequence[str]) -> Columns:
        """The columns given, completed from the likest table, and remembered for the next."""
        shape = sorted(set(map(column_key, header)))
        alike = [c for c in self.earlier if c.file == file or _is_like(c.shape, shape)]
        chosen = self.given
        if self.reset:
            self.earlier = [choice for choice in self.earlier if choice not in alike]
        elif alike:
            likest = max(alike, key=lambda c: (_overlap(c.shape, shape), c.file == file))
            chosen = _completed(chosen, likest.columns, shape)
            # A prefix keeps one file's ids apart from those of others like it.
            same = (c for c in alike if c.file == file or self._has_moved(c.file, file))
            prefix = next((choice.columns.id_prefix for choice in same), "")
            chosen = replace(chosen, id_prefix=chosen.id_prefix or prefix * (not self.replacing))
        if as_flags(self.given):
            others = [c for c in self.earlier if (c.file, c.shape) != (file, shape)]
            self.earlier = [_Choice(file, shape, replace(chosen, only=False)), *others]
            del self.earlier[_REMEMBERED:]
        return chosen

    def _has_moved(self, old: str, new: str) -> bool:
        return Path(old).name == Path(new).name and not is_present(self.base / old)


def _overlap(one: Sequence[str], other: Sequence[str]) -> float:
    return len(set(one) & set(other)) / max(len(one), len(other))


def _is_like(one: Sequence[str], other: Sequence[str]) -> bool:
    """Columns without headings all have the same names, so there the number of them must agree."""
    if all(key.startswith("column") for key in one):
        return set(one) == set(other)
    return _overlap(one, other) >= 0.5


def _completed(given: Columns, earlier: Columns, shape: Sequence[str]) -> Columns:
    free = set(shape) - set(map(column_key, given.names))

    def usable(name: str | None) -> str | None:
        return name if name and column_key(name) in free else None

    def all_usable(names: Sequence[str]) -> Sequence[str]:
        return tuple(names) if all(map(usable, names)) else ()

    has_text = given.text or given.file or given.only
    questions = given.questions or (() if has_text else all_usable(earlier.questions))
    return replace(
        given,
        id=given.id or usable(earlier.id),
        title=given.title or usable(earlier.title),
        text=given.text or (() if questions else all_usable(earlier.text)),
        file=given.file or (None if questions else usable(earlier.file)),
        questions=questions,
        header_row=earlier.header_row if given.header_row is None else given.header_row,
        sheets=given.sheets or tuple(earlier.sheets),
    )


def as_flags(columns: Columns) -> list[str]:
    """The command-line options that say the same."""
    pairs = [
        ("--id-column", columns.id),
        ("--title-column", columns.title),
        *(("--text-column", name) for name in columns.text),
        *(("--question-column", name) for name in columns.questions),
        ("--file-column", columns.file),
        ("--id-prefix", columns.id_prefix),
        *(("--sheet", name) for name in columns.sheets),
        ("--header-row", str(columns.header_row or "")),
    ]
    flags = [word for flag, value in pairs if value for word in (flag, value)]
    return flags + ["--no-header"] * (columns.header_row == 0)
