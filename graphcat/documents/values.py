"""Decides, a whole column at a time, whether cells are numbers, dates or just text."""

import json
import math
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from graphcat.documents.dates import read_date
from graphcat.files.file import tidy
from graphcat.files.profiles import MISSING

_Reading = Callable[[str], Any]  # raises ValueError for a cell that it does not fit

_LONGEST = 100  # characters; no number or date is written at greater length
_CODE_COLUMN = re.compile(
    r"(?i:(?:^|[\W_])(?:id|code|zip|postcode|phone|isbn|issn|sku|version))$|[a-z](?:Id|ID|Code)$"
)


def _number(point: str, thousands: str, cell: str) -> int | float:
    digits = rf"0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}(?:[{thousands} \u202f]\d{{3}}){{1,4}}"
    if not re.fullmatch(rf"-?(?:{digits})(?:[{point}]\d+(?:[eE][-+]?\d\d?)?|[eE][-+]\d\d)?", cell):
        raise ValueError(cell)
    plain = re.sub(rf"[{thousands} \u202f]", "", cell).replace(point, ".")
    return int(plain) if plain.lstrip("-").isdigit() else float(plain)


_DATES: list[_Reading] = [partial(read_date, day_first=first) for first in (True, False)]
_NUMBERS: list[_Reading] = [partial(_number, ".", ","), partial(_number, ",", ".")]


class ColumnType:
    """Keeps the readings that fit every cell seen. If those left disagree, cells stay text."""

    def __init__(self, name: str, typed: bool) -> None:
        self._readings = _DATES if typed or _CODE_COLUMN.search(name) else _NUMBERS + _DATES
        self.ambiguous: str | None = None  # a cell that can be read in two ways

    def observe(self, value: Any) -> None:
        if not self._readings or not isinstance(value, str) or _is_missing(value):
            return
        if len(value) > _LONGEST or not re.search(r"\d", value):
            self._readings, self.ambiguous = [], None
            return
        results = {}
        for reading in self._readings:
            try:
                results[reading] = reading(value)
            except (ValueError, OverflowError):
                continue
        self._readings = list(results)
        if len(results) < 2:
            self.ambiguous = None
        elif len(set(results.values())) > 1:
            self.ambiguous = self.ambiguous or value

    def convert(self, value: Any) -> Any:
        """A value that Neo4j can store."""
        if isinstance(value, str):
            plain = not self._readings or self.ambiguous or _is_missing(value)
            return value if plain else self._readings[0](value)
        items = value if isinstance(value, list) else [value]
        if len({type(item) for item in items}) == 1 and all(map(_is_simple, items)):
            return [tidy(item) for item in items] if isinstance(items[0], str) else value
        return tidy(json.dumps(value, ensure_ascii=False))


def _is_missing(cell: str) -> bool:
    return not cell or cell[:_LONGEST].lower() in MISSING


def _is_simple(value: Any) -> bool:
    if isinstance(value, int):
        return abs(value) < 2**63
    return isinstance(value, str) or (isinstance(value, float) and math.isfinite(value))
