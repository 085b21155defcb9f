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
from graphcat.documents.columns import cell_text, could_be_text, find_roles, id_column
from graphcat.documents.finding import refuse_private
from graphcat.documents.record import Document, Layout, numbered, property_name
from graphcat.documents.values import ColumnType
from graphcat.documents.whole import read_whole
from graphcat.files.file import File, Problem, Unreadable
from graphcat.files.tables import Record, Table, column_key


class Rows:
    """Reads a table once, to learn its columns, and spools it so that it can be read again."""

    def __init__(self, table: Table, choices: Choices, origin: str = "") -> None:
        self.file, self.origin, self._given = table.file, origin, choices.given
        self._spool = tempfile.SpooledTemporaryFile(20_000_000)  # noqa: SIM115 (see `close`)
        self.types: dict[str, ColumnType] = {}
        self._count = 0
        first_problem = None
        for item in table.records:
            pickle.dump(item, self._spool)
            self._count += 1
            if isinstance(item, Problem):
                first_problem = first_problem or item
                continue
            for column, value in item[1].items():
                if column not in self.types:
                    self.types[column] = ColumnType(column, table.typed)
                self.types[column].observe(value)
            if len(self.types) > limits.COLUMNS:
                raise self.file.error(f"more than {limits.COLUMNS:,} columns. Remove some.")
        if not self.types:
            if first_problem:
                raise Unreadable(first_problem.place, first_problem.cause)
            raise self.file.error("the table is empty: it has no rows below its header.")
        self._chosen = choices.for_table(origin, list(self.types))
        self._prefix = self._chosen.id_prefix
        words = {column: kind.mean_words for column, kind in self.types.items()}
        only = self._chosen.only or self._adds_columns(words, choices)
        self.roles = find_roles(self.file, words, replace(self._chosen, only=only))
        self._layout = Layout(
            self.file.name,
            frozenset(map(property_name, self.types)),
            has_text=bool(self.roles.text or self.roles.file),
            adds_columns=only,
            text_is_stated=bool(self._given.text or self._given.file),
            id_prefix=self._prefix,
        )
        choices.text_columns.update(map(column_key, self.roles.text))

    def _adds_columns(self, words: dict[str, float], choices: Choices) -> bool:
        """Whether its ids are those of stored documents, and no column holds their text."""
        id = id_column(self.file, list(words), self._chosen)
        if not id or self._chosen.text or self._chosen.file:
            return False
        title = find_roles(self.file, words, replace(self._chosen, only=True)).title
        others = [column for column in words if column not in (id, title)]
        if any(could_be_text(c, words[c]) or column_key(c) in choices.text_columns for c in others):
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
        kept = "" if self.roles.text or self.roles.file else "; no text, so stored texts stay"
        yield f"{self.file.name}: {self.roles}{kept}."
        if self._chosen != self._given:
            flags = shlex.join(as_flags(self._chosen))
            yield f"{self.file.name}: using {flags}, as before. Forget that with --reset."
        for column, kind in self.types.items():
            if kind.ambiguous and column != self.roles.id:
                yield (
                    f"{self.file.name}: column '{column}' is kept as text, as '{kind.ambiguous}' "
                    "can be read in two ways. Write dates as 2024-01-31 and numbers as 1234.5."
                )

    def identified(self) -> Iterator[tuple[str, Record] | Problem]:
        """Each record with its document's id."""
        lines: dict[str, int] = {}
        repeats: Counter[str] = Counter()
        for item in self._items():
            if isinstance(item, Problem):
                yield item
                continue
            line, record = item
            id = cell_text(record.get(self.roles.id or ""))
            if not id:
                attached = [record.get(self.roles.file)] if self.roles.file else []
                id = numbered(digest(*self.roles.content(record), *attached), repeats)
            if lines.setdefault(id, line) == line:
                yield self._prefix + id, item
            else:
                cause = f"duplicate id '{id}', first on line {lines[id]}. Give each row its own."
                yield Problem(self.file.place(line), cause)

    def documents(self) -> Iterator[Document | Problem]:
        """A row with no title and no text gives a blank document."""
        for item in self.identified():
            if isinstance(item, Problem):
                yield item
                continue
            id, (line, record) = item
            document = self.document(id, record)
            if self.roles.file:
                try:
                    document.text = "\n\n".join([document.text, *self._attached(record)]).strip()
                except Unreadable as error:
                    yield Problem(self.file.place(line), f"{error.problem} The row is kept.")
                    document.incomplete = True
            fault = document.fault()
            yield Problem(self.file.place(line), fault) if fault else document

    def document(self, id: str, record: dict[str, Any]) -> Document:
        """One row, without the files that it names."""
        roles = self.roles
        return Document(
            id,
            *roles.content(record),
            self._fields(record, {roles.id, roles.title, *roles.text}),
            self.origin,
            naming="column" if cell_text(record.get(roles.id or "")) else "text",
            layout=self._layout,
            cells=digest(record),
        )

    def _fields(self, record: dict[str, Any], taken: set[str | None]) -> dict[str, Any]:
        return {
            property_name(column): self.types[column].convert(value)
            for column, value in record.items()
            if column not in taken and value not in (None, "", [])
        }

    def _attached(self, record: dict[str, Any]) -> Iterator[str]:
        """The text of the files that a row names, relative to the table's folder."""
        cell, folder = cell_text(record.get(self.roles.file or "")), self.file.path.parent
        whole = len(cell) < 250 and (folder / cell).is_file()
        for name in [cell] if whole else filter(None, map(str.strip, re.split(r"[;\n]", cell))):
            if name.startswith("file://"):
                name = re.sub(r"^file://(?:/(?=\w:))?", "", unquote(name))
            path = folder / Path(name.replace("\\", "/"))
            if len(name) > 1000 or not os.path.isfile(path):
                raise Unreadable(name[:1000], "file not found.")
            refuse_private(path, folder, name)
            yield read_whole(File(path, name)).text
