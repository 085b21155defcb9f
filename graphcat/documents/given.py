"""Documents that a program hands over in memory."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from graphcat import limits
from graphcat.documents.columns import cell_text
from graphcat.documents.finding import STANDARD_INPUT
from graphcat.documents.record import Document, Layout, numbered, property_name
from graphcat.documents.values import ColumnType
from graphcat.errors import InputError
from graphcat.files.file import one_line

_KEYS = ("id", "title", "text", "fields")


def given_documents(records: Sequence[Mapping[str, Any]]) -> list[Document]:
    """They count as piped in, since one batch is no new version of the batch before it."""
    layout, repeats = Layout("The documents given", text_is_stated=True), Counter[str]()
    found: dict[str, Document] = {}
    for position, (record, fields) in enumerate(zip(records, _typed(records), strict=True)):
        if unknown := [key for key in record if key not in _KEYS]:
            raise InputError(f"Document {position} has a '{unknown[0]}'. Put columns in `fields`.")
        id, title, text = (cell_text(record.get(key)) for key in _KEYS[:3])
        document = Document(id, one_line(title), text, fields, STANDARD_INPUT, "column", layout)
        if not id:
            document.id, document.naming = numbered(document.text_hash, repeats), "text"
        if document.is_blank:
            raise InputError(f"Document {position} has no title and no text. Leave it out.")
        if len(id.encode()) > limits.ID_BYTES:
            raise InputError(f"Document {position} has an id of over {limits.ID_BYTES:,} bytes.")
        if fault := document.fault():
            raise InputError(f"Document {position} is {fault}")
        if found.setdefault(document.id, document) is not document:
            raise InputError(f"The id '{document.id}' is given twice. Give each document its own.")
    return list(found.values())


def _typed(records: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Each one's columns, typed as those of a JSON file are."""
    rows = [
        {one_line(name): value for name, value in (record.get("fields") or {}).items()}
        for record in records
    ]
    types = {name: ColumnType(name, typed=True) for row in rows for name in row}
    if "" in types or len(types) > limits.COLUMNS:
        raise InputError(f"Give at most {limits.COLUMNS:,} columns, each with a name.")
    for row in rows:
        for name, value in row.items():
            types[name].observe(value)
    return [
        {
            property_name(name): value if isinstance(value, date) else types[name].convert(value)
            for name, value in row.items()
            if value not in (None, "", []) and value == value  # pandas has NaN for an empty cell
        }
        for row in rows
    ]
