"""The ways in which one JSON value holds a table: by rows, by columns, or keyed by id."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

from graphcat.files.profiles import kind_of
from graphcat.files.rich_text import rich_text

IsHeading = Callable[[str], bool]  # takes a name as it is written

SAMPLE = 50  # rows or columns that a layout is judged by
_LANGUAGE = re.compile(r"[a-z]{2}(?:[-_]\w{2,4})?")


def rows_in(value: Any, is_heading: IsHeading) -> list[Any] | None:
    """The value's records or rows of cells, unless it is one record or something simpler."""
    if isinstance(value, list):
        has_rows = value and isinstance(value[0], dict | list) and rich_text(value) is None
        return value if has_rows else None
    if not isinstance(value, dict) or not value:
        return None
    if all(isinstance(item, dict) and item for item in value.values()):
        return _from_objects(value, is_heading)
    return _from_split(value) or _from_lists(value)


def _from_split(value: dict[str, Any]) -> list[Any] | None:
    """{"columns": ["id", "text"], "data": [[1, "..."]]}"""
    names = value.get("columns")
    if not isinstance(names, list) or not all(isinstance(name, str | int) for name in names):
        return None
    for key, rows in value.items():
        if key == "index" or not isinstance(rows, list) or not rows:
            continue
        if all(isinstance(row, list) and len(row) == len(names) for row in rows):
            records = [dict(zip(map(str, names), row, strict=True)) for row in rows]
            index = value.get("index")
            indexed = isinstance(index, list) and len(index) == len(rows)
            return _keyed(list(map(str, value["index"])), records) if indexed else records
    return None


def _from_lists(value: dict[str, Any]) -> list[Any] | None:
    """{"id": [1, 2], "text": ["...", "..."]}, or texts under their ids."""
    columns = list(value.values())
    if all(isinstance(text, str) for text in columns) and _are_ids(value):
        return _keyed(list(value), [{"text": text} for text in columns])
    if not all(isinstance(cells, list) and len(cells) == len(columns[0]) for cells in columns):
        return None
    if not any(cells and isinstance(cells[0], str) for cells in columns):
        return None
    return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]


def _from_objects(value: dict[str, dict[str, Any]], is_heading: IsHeading) -> list[Any] | None:
    """Objects with like keys are either the rows of a table or its columns."""
    sample = dict(islice(value.items(), SAMPLE))
    keys = Counter(key for item in sample.values() for key in item)
    outer_ids, inner_ids = _are_ids(sample), _are_ids(keys)
    is_regular = len(sample) > 1 and keys.total() > 0.6 * len(sample) * len(keys)
    if outer_ids != inner_ids:
        by_rows = outer_ids
        if inner_ids and len(sample) > 1 and not is_regular:
            return None
    elif not is_regular or are_languages(keys) or are_languages(sample):
        return None
    elif (outer := any(map(is_heading, sample))) != any(map(is_heading, keys)):
        by_rows = not outer
    else:
        shared = list(islice(keys, SAMPLE))
        grid = [[_kind(item.get(key)) for key in shared] for item in sample.values()]
        by_rows = _uniformity(zip(*grid, strict=True)) >= _uniformity(grid)
    if by_rows:
        return _keyed(list(value), list(value.values()))
    rows: dict[str, dict[str, Any]] = {}
    for name, cells in value.items():
        for key, cell in cells.items():
            rows.setdefault(key, {})[name] = cell
    return _keyed(list(rows), list(rows.values())) if inner_ids or len(rows) > 1 else None


def are_languages(keys: Iterable[str]) -> bool:
    return all(key != "id" and _LANGUAGE.fullmatch(key) for key in keys)


def _are_ids(keys: Iterable[str]) -> bool:
    return all(
        kind_of(key) in ("number", "code", "date", "address") for key in islice(keys, SAMPLE)
    )


def _kind(value: Any) -> str:
    return kind_of(value) if isinstance(value, str) else type(value).__name__


def _uniformity(lines: Iterable[Sequence[str]]) -> float:
    """The cells of a column are of one kind, and those of a row seldom are."""
    shares = [1 / len(set(kinds)) for kinds in lines]
    return sum(shares) / len(shares)


def _keyed(keys: list[str], records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Keys are kept as a column, unless they only count the rows."""
    if keys == list(map(str, range(len(keys)))):
        return records
    taken = set().union(*records)
    name = "key"
    while name in taken:
        name = f"outer {name}"
    return [{name: key} | record for key, record in zip(keys, records, strict=True)]
