"""Makes documents of the properties of a user's nodes."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date, time
from typing import Any

from graphcat.documents.columns import cell_text
from graphcat.documents.record import Columns, Document, property_name
from graphcat.errors import InputError
from graphcat.files.file import one_line, tidy
from graphcat.progress import some

Properties = Mapping[str, Any]
_VECTOR = 32  # numbers, from which a list is an embedding, and is not copied
_PROSE = 4  # words that a property has on average, if it may be the text


def settled(given: Columns, sample: Sequence[Properties]) -> Columns:
    """The id, title and text: as given, or else where the nodes leave no doubt."""
    names = sorted({name for node in sample for name, value in node.items() if value is not None})
    texts = {name: [cell_text(node.get(name)) for node in sample] for name in names}
    text = list(given.text) or _named(names, "text")
    if not text:
        prose = [
            name
            for name in names
            if isinstance(_first(sample, name), str) and _words(texts[name]) >= _PROSE
        ]
        text = [
            name for name in prose if name not in (given.title, *_named(names, "title", "name"))
        ] or prose
        if len(text) != 1:
            raise InputError(
                "Which property holds the text? Give --text-column one of: "
                f"{some(text or names, 20)}."
            )
    if not (id := given.id or next(iter(_named(names, "id")), None)):
        plain = [name for name in names if isinstance(_first(sample, name), str | int)]
        unique = [
            name
            for name in plain
            if len(set(texts[name]) - {""}) == len(sample) and name not in text
        ]
        raise InputError(
            "Which property names a node for good? Give --id-column one of: "
            f"{some(unique or names, 20)}."
        )
    titles = (name for name in _named(names, "title", "name") if name not in (id, *text))
    return replace(given, id=id, title=given.title or next(titles, None), text=text)


def _named(names: Sequence[str], *wanted: str) -> list[str]:
    return [name for word in wanted for name in names if name.lower() == word]


def _first(sample: Sequence[Properties], name: str) -> Any:
    return next(node[name] for node in sample if node.get(name) is not None)


def _words(texts: Sequence[str]) -> float:
    return sum(len(text.split()) for text in texts) / len(texts)


def document_of(node: Properties, columns: Columns, source: str) -> Document:
    """Its id is empty if the node has none."""
    id, title = (_text(node.get(name or "")) for name in (columns.id, columns.title))
    text = "\n\n".join(filter(None, (_text(node.get(name)) for name in columns.text)))
    others = (
        (name, _storable(value))
        for name, value in sorted(node.items())
        if name not in columns.names
    )
    fields = {property_name(name): value for name, value in others if value not in (None, "", [])}
    return Document(
        id and columns.id_prefix + one_line(id), one_line(title), text, fields, source, "column"
    )


def _text(value: Any) -> str:
    """A list, as `collect` gives one of neighbours, has an item a line."""
    items: Iterable[Any] = value if isinstance(value, list) else [value]
    return tidy("\n".join(filter(None, map(cell_text, items))))


def _storable(value: Any) -> Any:
    items = value if isinstance(value, list) else [value]
    kinds = set(map(type, items))
    if value is None or value != value or (kinds == {float} and len(items) >= _VECTOR):
        return None
    if len(kinds) <= 1 and all(isinstance(item, str | int | float | date | time) for item in items):
        return value
    return json.dumps(value, ensure_ascii=False, default=str)
