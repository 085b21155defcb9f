"""Keeps text from running as a formula when a spreadsheet opens an exported CSV."""

import re

_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r]")
_HARMLESS = re.compile(r"-[0-9., ]*")  # a negative number, or a dash for no answer


def guard(cell: str) -> str:
    return "'" + cell if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell
