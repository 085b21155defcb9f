"""Files that pair documents with categories: gold labels, examples and corrections."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from graphcat.documents import columns as roles
from graphcat.documents.choices import Choices
from graphcat.documents.record import Document
from graphcat.documents.rows import Rows
from graphcat.errors import InputError
from graphcat.files import tables
from graphcat.files.file import File, Problem
from graphcat.files.formulas import unguard
from graphcat.files.tables import column_key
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
    document: Document | None = None  # what the row holds, where it has no id


def read_labels(
    path: str | Path,
    label_column: str | None,
    choices: Choices,
    *,
    actions: bool = False,
    optional: bool = False,
) -> Iterator[Labelled | Problem]:
    """With `actions`, a column of those will do in place of labels."""
    file = File.at(path)
    if file.suffix not in (*tables.SUFFIXES, ".txt"):
        raise file.error("labels are read from JSON Lines, CSV, TSV and Excel files.")
    headings = {*chain(*_LABELS), column_key(label_column or "label"), *choices.headings}
    table = next(tables.read_tables(file, lambda k: roles.is_heading(k, headings)))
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
    chosen = choices.for_table("", names)
    id = roles.id_column(file, names, chosen)
    table.records = iter(items)
    with ExitStack() as stack:
        rows = None if id else stack.enter_context(closing(Rows(table, Choices(chosen))))
        for item in items:
            if isinstance(item, Problem):
                yield item
                continue
            line, record = item
            by_key = {column_key(column): value for column, value in record.items()}
            name = chosen.id_prefix + unguard(roles.cell_text(record.get(id or "")))
            document = rows.document(name, record) if rows else None
            yield Labelled(file.place(line), name, record.get(label or ""), by_key, document)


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
