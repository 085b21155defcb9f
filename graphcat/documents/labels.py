"""Files that pair documents with categories: gold labels, examples and corrections."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from graphcat.documents import columns as roles
from graphcat.documents.record import Columns
from graphcat.documents.rows import Rows
from graphcat.errors import InputError
from graphcat.files import tables
from graphcat.files.file import File, Problem
from graphcat.files.formulas import unguard
from graphcat.files.tables import Record, column_key
from graphcat.taxonomy import Taxonomy

_LABELS = (
    ("correct", "correction"),  # as `review` writes it
    ("labels", "label", "gold"),
    ("categories", "category", "topics", "topic", "tags", "tag", "class"),
)
_ACTIONS = ("add", "not", "undo")


@dataclass(frozen=True)
class Labelled:
    place: str
    id: str
    cell: Any
    record: dict[str, Any]  # the whole row, by `column_key`


def read_labels(
    path: str | Path,
    label_column: str | None,
    given: Columns,
    *,
    actions: bool = False,
    optional: bool = False,
) -> Iterator[Labelled | Problem]:
    """Rows get the ids that `ingest` gave them. With `actions`, a column of those will do."""
    file = File.at(path)
    if file.suffix not in (*tables.SUFFIXES, ".txt"):
        raise file.error("labels are read from JSON Lines, CSV, TSV and Excel files.")
    headings = {*chain(*_LABELS), column_key(label_column or "label")}
    table = next(tables.read_tables(file, lambda k: k in headings or roles.is_heading(k, given)))
    items = list(table.records)
    names = list({name: 0 for item in items if not isinstance(item, Problem) for name in item[1]})
    if not names:
        raise InputError(str(items[0])) if items else file.error("it has no rows of labels.")
    label: str | None
    if label_column:
        label = roles.stated_column(file, names, label_column)
    else:
        label = roles.usual_column(file, names, _LABELS, "label")
    if not label and not optional and not (actions and tables.named(names, _ACTIONS)):
        raise file.error(f"no labels among {', '.join(names)}. Choose with --label-column.")
    for item in _identified(table, items, roles.id_column(file, names, given), given):
        if isinstance(item, Problem):
            yield item
        else:
            id, (line, record) = item
            by_key = {column_key(column): value for column, value in record.items()}
            yield Labelled(file.place(line), id, record.get(label or ""), by_key)


def _identified(
    table: tables.Table, items: list[Record | Problem], id: str | None, given: Columns
) -> Iterator[tuple[str, Record] | Problem]:
    if not id:
        table.records = iter(items)
        with closing(Rows(table, given)) as rows:
            yield from rows.identified()
        return
    for item in items:
        if isinstance(item, Problem):
            yield item
        else:
            yield given.id_prefix + unguard(roles.cell_text(item[1].get(id))), item


def references(cell: Any, taxonomy: Taxonomy) -> list[str]:
    """The categories named in one cell. A separator inside a category's name does not split it."""
    if isinstance(cell, list):
        named = (
            item.get("id", item.get("path")) if isinstance(item, dict) else item for item in cell
        )
        return list(filter(None, map(roles.cell_text, named)))
    pieces = re.split(r"([;|,\n])", unguard(roles.cell_text(cell)))
    found, start = [], 0
    while start < len(pieces):
        ends = range(min(len(pieces), start + 15), start, -2)
        end = next(
            (e for e in ends if taxonomy.matches("".join(pieces[start:e]).strip())), start + 1
        )
        found.append("".join(pieces[start:end]).strip())
        start = end + 1
    return list(filter(None, found))
