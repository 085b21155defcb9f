"""Checks what a Python caller passes, and brings it into one form."""

from collections.abc import Iterable, Mapping
from typing import Any

from graphcat.documents import Document
from graphcat.errors import InputError
from graphcat.files.file import one_line, tidy
from graphcat.taxonomy import Taxonomy

Text = str | Mapping[str, Any] | None  # a mapping has "text", and may have "title"
Label = str | Iterable[str] | None


def as_list(values: Any, what: str) -> list[Any]:
    """Lists, arrays and pandas columns are all read by position."""
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise TypeError(f"Give the {what} as a list, not as one {type(values).__name__}.")
    if getattr(values, "ndim", 1) != 1:
        raise TypeError(f"Give the {what} as one column, not as a table.")
    return list(values)


def is_missing(value: Any) -> bool:
    """None, or what numpy and pandas put in an empty cell."""
    return (
        value is None
        or type(value).__name__ == "NAType"
        or (isinstance(value, float) and value != value)
    )


def as_documents(texts: Iterable[Text]) -> list[Document]:
    documents = []
    for position, given in enumerate(as_list(texts, "texts")):
        is_record = isinstance(given, Mapping) and not given.keys().isdisjoint(("title", "text"))
        parts = (given.get("title"), given.get("text")) if is_record else (None, given)
        title, text = ("" if is_missing(part) else part for part in parts)
        if not (isinstance(title, str) and isinstance(text, str)):
            raise TypeError(f"Text {position} is of type {type(given).__name__}, not a string.")
        documents.append(Document(f"{position:09}", one_line(title), tidy(text)))
        if fault := documents[-1].fault():
            raise InputError(f"Text {position} is {fault}")
    return documents


def as_labels(labels: Iterable[Label], count: int, taxonomy: Taxonomy) -> list[list[str] | None]:
    """Each text's category ids, or None where it has no label."""
    given = as_list(labels, "labels")
    if len(given) != count:
        raise ValueError(f"There are {count:,} texts, but {len(given):,} labels.")
    return [
        None
        if is_missing(label) or (isinstance(label, str) and not label)
        else [taxonomy.find(str(name)) for name in _names(label)]
        for label in given
    ]


def _names(label: Any) -> Iterable[Any]:
    return label if isinstance(label, Iterable) and not isinstance(label, str) else [label]
