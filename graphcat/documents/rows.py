"""Tables whose rows are documents."""

import os
import pickle
import re
import shlex
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from graphcat import limits
from graphcat.digests import digest
from graphcat.documents.choices import Choices, as_flags
from graphcat.documents.columns import cell_text, could_be_text, profiles_of, running_text
from graphcat.documents.finding import refuse_private
from graphcat.documents.nested_roles import RoleFinder
from graphcat.documents.outline import Outline
from graphcat.documents.prose import open_questions
from graphcat.documents.record import (
    ANSWER_MARK,
    QUESTION_PROPERTY,
    ROW_PROPERTY,
    Columns,
    Document,
    Layout,
    numbered,
    property_name,
)
from graphcat.documents.remarks import without_remarks
from graphcat.documents.values import ColumnType
from graphcat.documents.whole import read_whole
from graphcat.documents.written import Heading, SourceRow
from graphcat.files.file import File, Problem, Unreadable
from graphcat.files.profiles import Profile, plain
from graphcat.files.tables import Record, Table, column_key
from graphcat.progress import some

_SAMPLE = 300  # the first rows, from which the columns' roles are found
_SPARSE_SAMPLE = 20  # later rows join them until each column has this many cells
_SAMPLE_CELLS = 2_000_000


class Rows:
    """Reads a table once, to learn its columns, and spools it so that it can be read again."""

    def __init__(self, table: Table, choices: Choices, origin: str = "") -> None:
        self.file, self.origin, self._given = table.file, origin, choices.given
        self.table = table
        self.sheet_prefix = ""  # keeps its ids apart from the same ones on another sheet
        self._spool = tempfile.SpooledTemporaryFile(20_000_000)  # noqa: SIM115 (see `close`)
        self.types: dict[str, ColumnType] = {}
        self._count = 0
        self.profiles = profiles_of(self._spooled(table))
        self._chosen = chosen = self._choose(choices)
        self._prefix = chosen.id_prefix
        self._finder = RoleFinder(table, self.profiles, chosen)
        id = self._finder.id_column(self._is_key)
        only = chosen.only or self._adds_columns(id, choices)
        self.roles = self._finder.roles(id, only=only)
        ties = (ROW_PROPERTY, QUESTION_PROPERTY) if self.roles.questions else ()
        self._properties = {c: f"column_{c}" if c in ties else property_name(c) for c in self.types}
        self.has_text = bool(self.roles.text or self.roles.file or self.roles.questions)
        self._layout = Layout(
            self.file.name,
            frozenset([*self._properties.values(), *ties]),
            has_text=self.has_text,
            adds_columns=only,
            text_is_stated=bool(self._given.text or self._given.file or self._given.questions),
            id_prefix=self._prefix,
            outline=Outline.of(table, self.roles, self._properties),
        )
        choices.text_columns.update(map(column_key, (*self.roles.text, *self.roles.questions)))

    def _spooled(self, table: Table) -> Iterator[dict[str, Any]]:
        """Spools every record and types its cells. Yields a sample of the records."""
        first_problem = None
        sampled: Counter[str] = Counter()
        rows = 0
        for item in without_remarks(table):
            pickle.dump(item, self._spool)
            self._count += 1
            if isinstance(item, Problem):
                first_problem = first_problem or item
                continue
            record, is_new = item[1], False
            for column, value in record.items():
                if column not in self.types:
                    self.types[column], is_new = ColumnType(column, table.typed), True
                self.types[column].observe(value)
            if len(self.types) > limits.COLUMNS:
                raise self.file.error(f"more than {limits.COLUMNS:,} columns. Remove some.")
            rare = [c for c, value in record.items() if value and sampled[c] < _SPARSE_SAMPLE]
            if is_new or ((rows < _SAMPLE or rare) and rows * len(self.types) < _SAMPLE_CELLS):
                sampled.update(rare)
                rows += 1
                yield record
        if not self.types:
            if first_problem:
                raise Unreadable(first_problem.place, first_problem.cause)
            raise self.file.error("the table is empty: it has no rows below its header.")

    def _choose(self, choices: Choices) -> Columns:
        """Of what is remembered, the sheets and the header's row count only where they apply."""
        chosen, header = choices.for_table(self.origin, list(self.types)), self.table.header
        if header and not header.line and not header.sure and chosen.header_row != 0:
            line = next(item[0] for item in self._items() if not isinstance(item, Problem))
            raise self.file.error(
                "the header seems to be missing, as this row reads like the others. Add "
                f"--no-header, or --header-row {line} if it is the header.",
                line,
            )
        if not chosen.has_sheet(self.table.sheet):
            chosen = replace(chosen, sheets=self._given.sheets)
        if not header or header.line != chosen.header_row:
            chosen = replace(chosen, header_row=self._given.header_row)
        return chosen

    def _is_key(self, column: Profile) -> bool:
        if not column.is_unique:
            return False
        records = (item[1] for item in self._items() if not isinstance(item, Problem))
        times = Counter(plain(cell_text(record.get(column.name))) for record in records)
        return "" not in times and len(times) == times.total()

    def _adds_columns(self, id: str | None, choices: Choices) -> bool:
        """Whether its ids are those of stored documents, and no column holds their text."""
        if not id or self._chosen.text or self._chosen.file or self._chosen.questions:
            return False
        title = self._finder.roles(id, only=True).title
        others = [column for name, column in self.profiles.items() if name not in (id, title)]
        if any(column_key(c.name) in choices.text_columns or could_be_text(c) for c in others):
            return False
        records = [item[1] for item in islice(self._items(), 200) if not isinstance(item, Problem)]
        by_id = {self._prefix + cell_text(record.get(id)): record for record in records}
        stored = choices.stored_texts(list(by_id))
        held = (text and text in by_id[id].values() for id, text in stored.items())
        return 2 * len(stored) > len(by_id) and not any(held)

    def _items(self) -> Iterator[Record | Problem]:
        self._spool.seek(0)
        return (pickle.load(self._spool) for _ in range(self._count))

    def __len__(self) -> int:
        return self._count

    def close(self) -> None:
        self._spool.close()

    def notes(self) -> Iterator[str]:
        """Where each column went, and which rows were left out."""
        return (f"{self.file.name}: {note}" for note in self._notes())

    def _notes(self) -> Iterator[str]:
        roles = self.roles
        yield f"{roles}{'' if self.has_text else '; no text, so stored texts stay'}."
        if (flags := as_flags(self._chosen)) != as_flags(self._given):
            yield f"using {shlex.join(flags)}, as before. Forget that with --reset."
        yield from self.table.notes
        for name in (*roles.text, *roles.questions):
            if details := self._details(name):
                yield f"left out of the text in '{name}': {some(details, 20)}."
        others = [column for name, column in self.profiles.items() if name not in roles.taken]
        if kept := [column.name for column in others if column.filled]:
            yield f"kept as properties: {some(kept, 20)}."
        if empty := [column.name for column in others if not column.filled]:
            yield f"left out as empty: {some(empty, 20)}."
        unstated = roles.text and not self._chosen.text
        if unstated and (prose := [c.name for c in open_questions(others) if c.kind == "prose"]):
            yield (
                f"the prose in {some(prose)} is not tagged. Repeat --text-column to join columns, "
                "or --question-column to tag each on its own."
            )
        for column, kind in self.types.items():
            if kind.ambiguous and column != roles.id:
                yield (
                    f"column '{column}' is kept as text, as '{kind.ambiguous}' can be read in two "
                    "ways. Write dates as 2024-01-31 and numbers as 1234.5."
                )

    def _details(self, column: str) -> list[str]:
        """The fields of the objects in a column that are not text."""
        names: dict[str, None] = {}
        for item in islice(self._items(), _SAMPLE if self.table.typed else 0):
            if not isinstance(item, Problem):
                running_text(item[1].get(column), names)
        return list(names)

    def identified(self) -> Iterator[tuple[str, Record] | Problem]:
        """Each record with its row's id, which is its document's unless there are questions."""
        lines: dict[str, int] = {}
        repeats: Counter[str] = Counter()
        roles = self.roles
        for item in self._items():
            if isinstance(item, Problem):
                yield item
                continue
            line, record = item
            if id := cell_text(record.get(roles.id or "")):
                id = self.sheet_prefix + id
            elif roles.questions:
                id = numbered(digest(record), repeats)
            else:
                attached = [record.get(roles.file)] if roles.file else []
                id = numbered(digest(*roles.content(record), *attached), repeats)
            if lines.setdefault(id, line) == line:
                yield self._prefix + id, item
            else:
                cause = f"duplicate id '{id}', first on line {lines[id]}. Give each row its own."
                yield Problem(self.file.place(line), cause)

    def documents(self) -> Iterator[Document | Problem]:
        """A row with no title and no text gives a blank document, and so does a blank answer."""
        repeats: Counter[str] = Counter()
        heading = Heading.of(self.table, list(self.types), self.roles)
        for item in self.identified():
            if isinstance(item, Problem):
                yield item
                continue
            id, (line, record) = item
            row = self.document(id, record)
            if self.roles.file:
                try:
                    row.text = "\n\n".join([row.text, *self._attached(record)]).strip()
                except Unreadable as error:
                    yield Problem(self.file.place(line), f"{error.problem} The row is kept.")
                    row.incomplete = True
            answers = [self._answer(row, record, name, repeats) for name in self.roles.questions]
            for number, document in enumerate(answers or [row]):
                document.source = SourceRow(heading, line, record, id, number)
                fault = document.fault()
                yield Problem(self.file.place(line), fault) if fault else document

    def document(self, id: str, record: dict[str, Any]) -> Document:
        """One row, without the files that it names."""
        roles = self.roles
        return Document(
            id,
            *roles.content(record),
            self._fields(record, roles.taken),
            self.origin,
            naming="column" if cell_text(record.get(roles.id or "")) else "text",
            layout=self._layout,
            cells=digest(record),
        )

    def _answer(
        self, row: Document, record: dict[str, Any], question: str, repeats: Counter[str]
    ) -> Document:
        text = running_text(record.get(question))
        answer = replace(
            row,
            id=row.id + ANSWER_MARK + question,
            title=row.title if text else "",
            text=text,
            fields=row.fields | {ROW_PROPERTY: row.id, QUESTION_PROPERTY: question},
            cells=digest(row.cells, question),
        )
        if answer.naming == "text":
            answer.id = self._prefix + numbered(answer.text_hash, repeats)
        return answer

    def _fields(self, record: dict[str, Any], taken: set[str | None]) -> dict[str, Any]:
        return {
            self._properties[column]: self.types[column].convert(value)
            for column, value in record.items()
            if column not in taken and value not in (None, "", [])
        }

    def _attached(self, record: dict[str, Any]) -> Iterator[str]:
        """The text of the files that a row names, relative to the table's folder."""
        cell, folder = cell_text(record.get(self.roles.file or "")), self.file.path.parent
        whole = len(cell) < 250 and os.path.isfile(folder / cell)
        for name in [cell] if whole else filter(None, map(str.strip, re.split(r"[;\n]", cell))):
            if name.startswith("file://"):
                name = re.sub(r"^file://(?:/(?=\w:))?", "", unquote(name))
            path = folder / Path(name.replace("\\", "/"))
            is_name = len(name) <= 1000 and "\0" not in name
            if is_name:  # first, so that the answer does not tell whether a private file exists
                refuse_private(path, folder, name)
            if not (is_name and os.path.isfile(path)):
                raise Unreadable(name[:1000], "file not found.")
            yield read_whole(File(path, name)).text
