"""A table's row as the user wrote it, told by how it differs from the document that it gave.

So no text is stored twice, and all that a document holds of its row goes when it is removed.
"""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

from graphcat.documents.columns import Roles
from graphcat.documents.record import (
    QUESTION_PROPERTY,
    ROW_PROPERTY,
    Content,
    Document,
    property_name,
)
from graphcat.files.output import as_text
from graphcat.files.tables import Table

_EMPTY: tuple[Any, ...] = (None, "", [])
_TIES = (ROW_PROPERTY, QUESTION_PROPERTY)


class Cell(NamedTuple):
    written: Any
    value: Any  # a number or a date, where its column holds those


@dataclass(frozen=True, eq=False)
class Heading:
    """What the rows of one table share."""

    sheet: str
    columns: Sequence[str]  # unique
    headings: dict[str, str]  # of the columns that have none, or the same as another
    typed: bool  # the format says which values are numbers
    roles: Roles

    @classmethod
    def of(cls, table: Table, columns: Sequence[str], roles: Roles) -> "Heading":
        header = table.header
        pairs = zip(header.names, header.written, strict=False) if header else ()
        headings = {name: heading for name, heading in pairs if name != heading}
        return cls(table.sheet, columns, headings, table.typed, roles)


class SourceRow(NamedTuple):
    """The row that a document is read from."""

    heading: Heading
    line: int
    cells: dict[str, Any]
    id: str
    question: int  # which of them the document answers, where there are any


@dataclass(frozen=True)
class Written:
    id: dict[str, Any] = field(default_factory=dict)  # its column and cell, if there is one
    title: str | None = None  # its column
    text: dict[str, tuple[int, int]] = field(default_factory=dict)  # each cell's start and end
    other: dict[str, Any] = field(default_factory=dict)  # cells that read otherwise than is stored
    is_answer: bool = False  # to one of the row's questions

    @classmethod
    def of(cls, row: SourceRow, document: Document) -> "Written":
        roles = row.heading.roles
        is_answer = bool(roles.questions)
        text = [roles.questions[row.question]] if is_answer else roles.text
        spans, other, end = dict.fromkeys(text, (0, 0)), {}, 0
        for column in text:
            cell: Any = row.cells.get(column)
            if cell in _EMPTY:
                continue
            # An incomplete document keeps the text that is stored.
            is_held = isinstance(cell, str) and not document.incomplete
            if is_held and (start := document.text.find(cell, end)) >= 0:
                spans[column] = start, (end := start + len(cell))
            else:
                other[column] = cell
        apart = {roles.id, *roles.text, *roles.questions}
        for column, cell in row.cells.items():
            if cell not in _EMPTY and column not in apart:
                stored = document.fields.get(_property(column, is_answer))
                if as_text(cell) != as_text(document.title if column == roles.title else stored):
                    other[column] = cell
        id = {roles.id: row.cells.get(roles.id)} if roles.id else {}
        return cls(id, roles.title, spans, other, is_answer)

    @classmethod
    def load(cls, saved: str) -> "Written":
        return cls(*json.loads(saved))

    def saved(self) -> str:
        parts = [self.id, self.title, self.text, self.other, self.is_answer]
        return json.dumps(parts, ensure_ascii=False, separators=(",", ":"), default=as_text)

    def restated(self, properties: Collection[str]) -> "Written":
        """After another table has given these columns new values."""
        kept = (c for c in self.other if _property(c, self.is_answer) not in properties)
        return replace(self, other={column: self.other[column] for column in kept})

    def cells(self, content: Content, columns: tuple[str, ...]) -> dict[str, Cell]:
        """The filled cells, under the table's `columns` or else under their properties' names."""
        names, ties = _columns_by_property(columns, self.is_answer), _TIES * self.is_answer
        values = {names.get(n, n): value for n, value in content.fields.items() if n not in ties}
        texts = {column: content.text[start:end] for column, (start, end) in self.text.items()}
        if texts and not any(texts.values()) and self.other.keys().isdisjoint(texts):
            texts[next(iter(texts))] = content.text  # the row was blank, and the stored text stayed
        values |= self.id | texts | ({self.title: content.title} if self.title else {})
        cells = {c: Cell(value, value) for c, value in values.items() if value not in _EMPTY}
        for column, written in self.other.items():
            value = values.get(column)
            cells[column] = Cell(written, written if isinstance(value, str | None) else value)
        return cells


def _property(column: str, is_answer: bool) -> str:
    return f"column_{column}" if is_answer and column in _TIES else property_name(column)


@lru_cache(100)
def _columns_by_property(columns: tuple[str, ...], is_answer: bool) -> dict[str, str]:
    return {_property(column, is_answer): column for column in columns}
