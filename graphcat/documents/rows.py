"""Tables whose rows are documents."""

import os
import pickle
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from graphcat import limits
from graphcat.digests import digest
from graphcat.documents.columns import cell_text, find_roles
from graphcat.documents.record import Columns, Document, numbered, property_name
from graphcat.documents.values import ColumnType
from graphcat.documents.whole import read_whole
from graphcat.files.file import File, Problem, Unreadable
from graphcat.files.tables import Record, Table


class Rows:
    """Reads a table once, to learn its columns, and spools it so that it can be read again."""

    def __init__(self, table: Table, given: Columns, origin: str = "") -> None:
        self.file, self._prefix, self.origin = table.file, given.id_prefix, origin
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
        self.roles = find_roles(self.file, {c: t.mean_words for c, t in self.types.items()}, given)

    def __len__(self) -> int:
        return self._count

    def close(self) -> None:
        self._spool.close()

    def notes(self) -> Iterator[str]:
        yield f"{self.file.name}: {self.roles}."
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
        self._spool.seek(0)
        for _ in range(self._count):
            item = pickle.load(self._spool)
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
        taken = {self.roles.id, self.roles.title, *self.roles.text}
        for item in self.identified():
            if isinstance(item, Problem):
                yield item
                continue
            id, (line, record) = item
            title, text = self.roles.content(record)
            if self.roles.file:
                try:
                    text = "\n\n".join([text, *self._attached(record)]).strip()
                except Unreadable as error:
                    cause = f"{error.problem} The row is stored without it."
                    yield Problem(self.file.place(line), cause)
            document = Document(id, title, text, self._fields(record, taken), self.origin)
            fault = document.fault()
            yield Problem(self.file.place(line), fault) if fault else document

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
            yield read_whole(File(path, name)).text
