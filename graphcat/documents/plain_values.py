"""Gives a type back to cells of a grid that are stored as text, such as ids and mixed columns."""

import re
from datetime import date, datetime, time
from typing import Any

# Longer numbers are ids. None has a zero that writing it as a number would lose.
_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,10}|-?(?:0|[1-9][0-9]{0,10})\.[0-9]*[1-9]")
_DIGITS = re.compile(r"[-+]?[0-9]+(?:\.[0-9]+)?")
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)?(T?\d\d:\d\d:\d\d)?")


def is_code(cell: str) -> bool:
    """Whether it looks like a number, and would not survive as one: `007`, `1.10` or a long id."""
    return bool(_DIGITS.fullmatch(cell)) and isinstance(plain_value(cell), str)


def plain_value(cell: str) -> Any:
    """The number, date, time or truth value that is written just so; else the cell itself."""
    if _NUMBER.fullmatch(cell):
        number = float(cell) if "." in cell else int(cell)
        return number if str(number) == cell else cell
    if moment := _MOMENT.fullmatch(cell):
        kind: Any = datetime if moment[1] and moment[2] else date if moment[1] else time
        try:
            return kind.fromisoformat(cell)
        except ValueError:
            return cell
    return {"TRUE": True, "FALSE": False}.get(cell, cell)
