"""Files that pair documents with categories: gold labels, examples and corrections."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, nullcontext, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from graphcat.documents import columns as roles
from graphcat.documents.choices import Choices
from graphcat.documents.label_cells import Cells
from graphcat.documents.label_columns import ANSWERS, USUAL, label_columns
from graphcat.documents.nested_roles import RoleFinder
from graphcat.documents.record import Columns, Document
from graphcat.documents.rows import Rows
from graphcat.errors import InputError
from graphcat.files import tables
from graphcat.files.file import File, Problem, Unreadable
from graphcat.files.formulas import unguard
from graphcat.files.tables import column_key
from graphcat.taxonomy import Taxonomy

ACTIONS = ("add", "not", "undo")
_SAMPLE = 300  # rows


@dataclass(frozen=True)
class Labelled:
    place: str
    id: str
    cell: Any
    record: dict[str, Any]  # the whole row, by `column_key`
    document: Document | None = None  # what the row holds, where it has no sure id


def read_labels(
    path: str | Path | File,
    label_column: str | None,
    choices: Choices,
    taxonomy: Taxonomy,
    *,
    actions: bool = False,
    optional: bool = False,
) -> Iterator[Labelled | Problem]:
    """With `actions`, a column of those will do in place of labels."""
    file = File.at(path, choices.given.encoding)
    table = _table(file, label_column, choices)
    items = list(table.records)
    records = [item[1] for item in items if not isinstance(item, Problem)]
    names = list({name: 0 for record in records for name in record})
    if not names:
        raise InputError(str(items[0])) if items else file.error("it has no rows of labels.")
    chosen = choices.for_table("", names)
    id = roles.id_column(file, names, chosen)
    required = not optional and not (actions and tables.named(names, ACTIONS))
    labels = label_columns(file, records, taxonomy, label_column, [id], required=required)
    rows = None
    with ExitStack() as stack:
        if not id:  # as an ingest would read it, had it no labels
            others = (
                i if isinstance(i, Problem) else (i[0], _without(i[1], labels)) for i in items
            )
            table.records = others
            id = _likely_id(table, [_without(record, labels) for record in records], chosen)
            with suppress(Unreadable) if id else nullcontext():
                rows = stack.enter_context(closing(Rows(table, Choices(chosen))))
        for item in items:
            if isinstance(item, Problem):
                yield item
                continue
            line, record = item
            by_key = {column_key(column): value for column, value in record.items()}
            name = unguard(roles.cell_text(record.get(id or "")))
            name = chosen.id_prefix + name if id else ""
            document = rows.document(name, _without(record, labels)) if rows else None
            cells = Cells(record[c] for c in labels if record.get(c) not in (None, "", []))
            cell = cells if cells[1:] else next(iter(cells), None)
            yield Labelled(file.place(line), name, cell, by_key, document)


def _table(file: File, label_column: str | None, choices: Choices) -> tables.Table:
    if file.suffix not in (*tables.SUFFIXES, ".txt"):
        raise file.error("labels are read from JSON Lines, CSV, TSV, Excel and Parquet files.")
    given, label = choices.given, column_key(label_column or "label")
    headings = {*ANSWERS, *chain(*USUAL), label, *choices.headings}
    sheets = list(map(column_key, given.sheets))
    found = tables.read_tables(
        file,
        lambda key: roles.is_heading(key, headings),
        lambda head: given.header_row,
        records=given.records,
        # An object of labels is not joined into one text, as a stated column is.
        stated=choices.headings | ({label} if "." in (label_column or "") else set()),
    )
    table = next((t for t in found if not sheets or column_key(t.sheet) in sheets), None)
    if not table:
        raise file.error(f"no sheet '{given.sheets[0]}' with rows. Check --sheet.")
    return table


def _without(record: dict[str, Any], labels: list[str]) -> dict[str, Any]:
    return {column: value for column, value in record.items() if column not in labels}


def _likely_id(table: tables.Table, records: list[dict[str, Any]], chosen: Columns) -> str | None:
    """A document may have a row for each of its labels, so ids need not be unique."""
    profiles = roles.profiles_of(records[:_SAMPLE])
    if len(profiles) == 1 and (only := next(iter(profiles.values()))).kind in ("number", "code"):
        return only.name
    return RoleFinder(table, profiles, chosen).id_column(lambda column: True)
