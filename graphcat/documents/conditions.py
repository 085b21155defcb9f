"""Narrows documents by the user's columns, as --where does."""

import operator
import re
from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

from graphcat.documents.record import property_name
from graphcat.errors import InputError
from graphcat.files.tables import column_key, named
from graphcat.progress import some

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def column_among(columns: Sequence[str], name: str) -> str:
    found = (
        [name] if name in columns else named(columns, map(column_key, (name, property_name(name))))
    )
    if not found:
        known = (
            f"The columns are {some(list(columns), 20)}." if columns else "They have no columns."
        )
        raise InputError(f"No document has a column '{name}'. {known}")
    return found[0]


def condition(text: str, columns: Sequence[str]) -> Callable[[dict[str, Any]], bool]:
    """A test of a document's columns."""
    parts = re.fullmatch(r"\s*(.+?)\s*(<=|>=|!=|==?|<|>)\s*(['\"]?)(.*?)\3\s*", text)
    if not parts:
        raise InputError(f"Cannot read --where '{text}'. Write it as year>=2024 or status=open.")
    column, sign, wanted = column_among(columns, parts[1]), parts[2], parts[4]
    compare = _ORDERS.get(sign, operator.eq)

    def matches(value: Any) -> bool:
        if isinstance(value, date):  # by as much as was given: 2024, 2024-03 or 2024-03-01
            if not re.fullmatch(r"\d{4}(-\d\d(-\d\d([T ][\d:]+)?)?)?", wanted):
                raise InputError(f"Column '{column}' holds dates. Write 2024-03-01 or 2024-03.")
            return compare(value.isoformat()[: len(wanted)], wanted.replace(" ", "T"))
        if re.fullmatch(r"-?\d+(\.\d+)?", wanted) and (
            type(value) in (int, float) or sign in _ORDERS
        ):
            return bool(re.fullmatch(r"-?\d+(\.\d+)?", str(value))) and compare(
                float(value), float(wanted)
            )
        return compare(str(value).casefold(), wanted.casefold())

    def holds(fields: dict[str, Any]) -> bool:
        value = fields.get(column, [])
        values = value if isinstance(value, list) else [value]
        return (any(map(matches, values)) if wanted else not values) != (sign == "!=")

    return holds
