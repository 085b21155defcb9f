"""The categories that a cell names."""

import ast
import re
from contextlib import suppress
from typing import Any

from graphcat.documents.columns import cell_text
from graphcat.files.formulas import unguard
from graphcat.files.tables import named
from graphcat.taxonomy import Taxonomy

_NAMES = ("name", "displayname", "label", "title", "term", "tag", "value", "text")
_PRINTED_LIST = re.compile(r"\[\s*(?:['\"{].{0,10000})?\]", re.DOTALL)


class Cells(list[Any]):
    """One row's cells in a column that is repeated."""


def references(cell: Any, taxonomy: Taxonomy) -> list[str]:
    """A separator inside a category's name does not split it."""
    if isinstance(cell, Cells):
        return [reference for one in cell for reference in references(one, taxonomy)]
    if isinstance(cell, str) and _PRINTED_LIST.fullmatch(cell):  # as pandas saves a list
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            cell = ast.literal_eval(cell)
    if isinstance(cell, list | dict):
        items = cell if isinstance(cell, list) else [cell]
        given = (_of_object(item, taxonomy) if isinstance(item, dict) else item for item in items)
        return list(filter(None, map(cell_text, given)))
    pieces = re.split(r"([;|,\n])", unguard(cell_text(cell)))
    found, start = [], 0
    while start < len(pieces):
        ends = range(min(len(pieces), start + 15), start, -2)
        end = next(
            (e for e in ends if taxonomy.matches("".join(pieces[start:e]).strip())), start + 1
        )
        found.append("".join(pieces[start:end]).strip())
        start = end + 1
    return list(filter(None, found))


def _of_object(label: dict[Any, Any], taxonomy: Taxonomy) -> str:
    """Its name, since its id is usually another program's and may be a category's by chance."""
    fields = {str(key): cell_text(value) for key, value in label.items()}
    id, path = fields.get("id", ""), fields.get("path", "")
    name = path or next((fields[key] for key in named(fields, _NAMES) if fields[key]), "")
    meant = taxonomy.matches(name)
    is_ours = id in taxonomy.categories and (path or id in meant or not (meant or id.isdigit()))
    return id if is_ours or not name else name
