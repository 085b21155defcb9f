"""The tables that documents came from: their headers, the order of their rows, and blank rows."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from graphcat.batches import batched
from graphcat.digests import digest
from graphcat.store.database import Database
from graphcat.store.values import plain


@dataclass(frozen=True)
class SourceTable:
    place: str
    file: str
    sheet: str
    number: int  # among the file's tables
    columns: Sequence[str]
    headings: dict[str, str]  # where they differ from the columns' names
    typed: bool
    partial: bool  # some of its file could not be read

    @property
    def key(self) -> str:
        return table_key(self.place, self.file, self.sheet)


def table_key(place: str, file: str, sheet: str) -> str:
    return digest(place, file, sheet)


class Placement(NamedTuple):
    table: str
    row: int  # a hash of its cells, so that sorting the rows changes only the table's order
    written: str | None


class PlacedDocument(NamedTuple):
    id: str
    file: str
    bytes: int
    table: str | None
    row: int | None
    written: str | None


class BlankRow(NamedTuple):
    table: str
    row: int
    written: str
    id: str | None
    fields: dict[str, Any]

    @property
    def key(self) -> str:
        return digest(*self)


def tables(db: Database) -> dict[str, SourceTable]:
    return {row["key"]: SourceTable(**json.loads(row["about"])) for row in db.read("list_tables")}


def orders(db: Database, keys: Iterable[str]) -> dict[str, list[int]]:
    found = (row for batch in batched(keys) for row in db.read("table_orders", keys=batch))
    return {row["key"]: row["rows"] for row in found}


def write_tables(db: Database, given: Iterable[tuple[SourceTable, list[int]]]) -> None:
    rows = (
        {"gc_key": table.key, "gc_about": json.dumps(asdict(table)), "gc_order": order}
        for table, order in given
    )
    for batch in batched(rows, weight=lambda row: len(row["gc_about"]) + 8 * len(row["gc_order"])):
        db.write("write_tables", rows=batch)


def remove_empty_tables(db: Database) -> None:
    db.write("remove_empty_tables")


def placements(db: Database, ids: Iterable[str]) -> dict[str, Placement]:
    return {
        id: Placement(*placement)
        for batch in batched(ids, 5000)
        for id, *placement in db.read("read_placements", ids=batch)[0]["placements"]
    }


def place(db: Database, given: Mapping[str, Placement | None]) -> None:
    rows = ([id, *(placement or (None, None, None))] for id, placement in given.items())
    for batch in batched(rows, 5000, lambda row: len(str(row[3]))):
        db.write("write_placements", rows=batch)


def rows_with_documents(db: Database, keys: Iterable[str]) -> dict[str, set[int]]:
    found = (row for batch in batched(keys) for row in db.read("rows_with_documents", keys=batch))
    return {row["key"]: set(row["rows"]) for row in found}


def placed_documents(db: Database) -> Iterator[PlacedDocument]:
    after = ""
    while page := db.read("placed_documents", after=after, limit=5000):
        yield from (PlacedDocument(**row) for row in page)
        after = page[-1]["id"]


def blank_rows(
    db: Database, tables: Iterable[str] = (), ids: Iterable[str] = ()
) -> dict[str, BlankRow]:
    """By their keys."""
    found = {}
    for row in db.read("read_blank_rows", tables=list(tables), ids=list(ids)):
        key, fields = row.pop("key"), {name: plain(value) for name, value in row.pop("fields")}
        found[key] = BlankRow(**row, fields=fields)
    return found


def add_blank_rows(db: Database, given: Iterable[BlankRow]) -> None:
    rows = (
        row.fields
        | {"gc_key": row.key, "gc_table": row.table, "gc_row_key": row.row}
        | {"gc_written": row.written, "gc_columns": list(row.fields), "id": row.id}
        for row in given
    )
    for batch in batched(rows, weight=lambda row: len(str(row)) + 100 * len(row)):
        db.write("write_blank_rows", rows=batch)


def remove_blank_rows(db: Database, keys: Iterable[str]) -> None:
    for batch in batched(keys):
        db.write("remove_blank_rows", keys=batch)
