"""Puts documents, and the values of a column, in the order that people expect."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

import numpy as np

from graphcat.documents.conditions import ABSENT, condition
from graphcat.files.output import as_text
from graphcat.files.profiles import MISSING
from graphcat.workspace.recall import Recall
from graphcat.workspace.snapshot import Column, Snapshot

_DIGITS = re.compile(r"[0-9]+")
_OFFERED = 200  # values of a column


@dataclass
class Value:
    value: str
    documents: int
    condition: str  # chooses just those


@dataclass
class ColumnValues:
    name: str
    kind: Literal["date", "number", "text"]
    distinct: int
    least: str
    greatest: str
    commonest: list[Value]


def in_order(
    snapshot: Snapshot, recall: Recall, rows: np.ndarray, sort: str, descending: bool
) -> np.ndarray:
    """Documents without a value come last, and ties go by id. A user's column comes first."""
    own = None if sort in snapshot.columns else sort.removeprefix("graphcat.")
    if own == "relevance":
        return rows[::-1] if descending else rows
    by_id = recall.keep("id order", (snapshot.ids,), lambda: _ranks(snapshot.ids, _natural))
    if own == "id":
        keys = by_id
    elif own == "confidence":
        best = snapshot.best(snapshot.taxonomy.categories.keys())
        keys = np.where(best == ABSENT, np.nan, best)
    else:
        column, keys = snapshot.column(sort), np.full(len(snapshot.ids), np.nan)
        ranks = recall.keep("column order", (column.values,), lambda: _value_ranks(column))
        (np.fmax if descending else np.fmin).at(keys, column.rows, ranks[column.codes])
    return rows[np.lexsort((by_id[rows], -keys[rows] if descending else keys[rows]))]


def column_values(column: Column) -> ColumnValues:
    """What a filter on this column can offer."""
    counts = np.bincount(column.codes, minlength=len(column.values))
    ranks = _value_ranks(column)
    known = [column.values[at] for at in np.argsort(ranks) if not np.isnan(ranks[at])]
    kinds = {_key(value)[0] for value in known}
    commonest = np.argsort(-counts, kind="stable")[:_OFFERED]
    commonest = commonest[np.argsort(ranks[commonest])]
    texts = [as_text(column.values[at]) for at in commonest]
    return ColumnValues(
        column.name,
        "date" if kinds == {"date"} else "number" if kinds == {"number"} else "text",
        len(column.values),
        as_text(known[0])[:200] if known else "",
        as_text(known[-1])[:200] if known else "",
        [
            Value(text, int(counts[at]), condition(column.name, "=", text))
            for at, text in zip(commonest, texts, strict=True)
            if len(text) <= 200
        ],
    )


def _value_ranks(column: Column) -> np.ndarray:
    """A value such as "n/a" has none."""
    is_missing = [isinstance(value, str) and value.lower() in MISSING for value in column.values]
    return np.where(is_missing, np.nan, _ranks(column.values, _key))


def _ranks(values: Sequence[Any], key: Callable[[Any], Any]) -> np.ndarray:
    keys, ranks = list(map(key, values)), np.empty(len(values))
    ranks[sorted(range(len(keys)), key=keys.__getitem__)] = np.arange(len(keys))
    return ranks


def _key(value: Any) -> tuple[str, Any]:
    if isinstance(value, date):
        return "date", value.isoformat()
    return ("number", value) if type(value) in (int, float) else ("text", _natural(str(value)))


def _natural(text: str) -> str:
    """Sorts a2 before a10."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), text[:300].casefold())
