"""Reads one thing about many documents. The driver is slow for each row, so rows hold lists."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from functools import cache
from typing import Any

from graphcat.batches import batched
from graphcat.store.database import Database, Row
from graphcat.store.marks import mark_prefix
from graphcat.store.values import plain

_AT_ONCE = 25_000  # documents


def tags(
    db: Database, taxonomy: str, ids: Sequence[str]
) -> Iterator[tuple[str | None, list[int], list[float]]]:
    """A category, places in `ids`, and their confidences. None stands for not scored."""
    for row in _rows(db, "snapshot_tags", ids, taxonomy=taxonomy, prefix=mark_prefix(taxonomy)):
        yield row["category"], row["places"], row["confidences"]


def column(db: Database, name: str, ids: Sequence[str]) -> Iterator[tuple[int, Any]]:
    """A place in `ids` and a value. A list gives each of its items."""
    read_date = cache(_date)
    for row in _rows(db, "snapshot_column", ids, column=name):
        values = row["values"]
        if row["dated"]:
            values = map(read_date, values)
        elif not set(map(type, values)) <= {str, int, float, bool}:
            values = (v if isinstance(v, str | int | float) else str(plain(v)) for v in values)
        yield from zip(row["places"], values, strict=True)


def keyword_sequences(db: Database, ids: Sequence[str]) -> dict[str, list[str]]:
    rows = (db.read("keyword_sequences", ids=some)[0] for some in batched(ids, 5000))
    return dict(pair for row in rows for pair in row["sequences"])


def _rows(db: Database, statement: str, ids: Sequence[str], **parameters: str) -> Iterator[Row]:
    for start in range(0, len(ids), _AT_ONCE):
        for row in db.read(statement, ids=ids[start : start + _AT_ONCE], **parameters):
            yield row | {"places": [start + place for place in row["places"]]}


def _date(text: str) -> date:
    """Cypher adds the name of a time zone in brackets."""
    kind = datetime if "T" in text else date
    return kind.fromisoformat(text.partition("[")[0])
