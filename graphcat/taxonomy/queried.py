"""A taxonomy from the rows of a query."""

from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from graphcat import limits
from graphcat.files.file import File
from graphcat.taxonomy import table
from graphcat.taxonomy.draft import Draft
from graphcat.taxonomy.graph import Taxonomy
from graphcat.taxonomy.layout import Layout


def from_rows(
    rows: Iterable[Mapping[str, Any]], name: str, language: str, layout: Layout | None
) -> Taxonomy:
    """The columns' roles are found as a table's are. A category may have a list of parents."""
    draft, records = Draft(File(Path(name), "The query"), layout), []
    for number, row in enumerate(islice(rows, 10 * limits.CATEGORIES), 1):
        if any(isinstance(value, dict) for value in row.values()):
            raise draft.file.error(
                "return properties, as in RETURN c.code AS id, c.name AS name, p.code AS parent."
            )
        cells = {column: _cell(value) for column, value in row.items()}
        lists = (
            c
            for c, value in row.items()
            if isinstance(value, list) and c.lower().startswith("parent")
        )
        if column := next(lists, None):
            records += [
                (number, cells | {column: _cell(parent)}) for parent in row[column] or [None]
            ]
        else:
            records.append((number, cells))
    if not records:
        raise draft.file.error("it returns no rows. Labels are case-sensitive.")
    table.read_records(draft, records, language)
    return draft.finish(name, language)


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return table.joined_examples(map(_cell, value))
    return "" if value is None else str(value).strip()
