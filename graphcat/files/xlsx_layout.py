"""Widths, heights and number formats that make a sheet readable as it opens."""

import math
from collections.abc import Sequence
from datetime import datetime
from typing import Any
from unicodedata import east_asian_width

from graphcat.files.output import Sheet, as_text

# Widths are in characters, and heights in points.
_NARROWEST, _WIDEST, _HEADING, _ANSWER, _SQUEEZED = 8, 60, 22, 32, 16
_SCREEN = 180  # a sheet that is to be filled in fits this, so that nobody scrolls sideways
_BUTTON = 5  # the filter's, beside a heading
_LINE, _PADDING = 15, 4
_FULL = 0.9  # of a line, as words wrap whole
# The most lines that are shown. The rest shows when a cell is selected.
_LINES, _LINES_TO_JUDGE, _HEADER_LINES = 8, 20, 5


class Layout:
    """Is decided from the first rows. Heights are stated, as not every spreadsheet fits them."""

    def __init__(self, sheet: Sheet, columns: Sequence[str], rows: Sequence[list[Any]]) -> None:
        self.columns, self._lines = columns, _LINES_TO_JUDGE if sheet.question else _LINES
        cells = [[row[i] for row in rows if row[i] not in (None, "")] for i in range(len(columns))]
        self.widths = list(map(_width, columns, cells))
        if sheet.question:
            self._fit_screen(columns.index(sheet.question.column), cells)
        self.is_numeric = [2 * sum(type(v) in (int, float) for v in c) > len(c) for c in cells]
        self.numbers = [
            "0.0%" if name in sheet.shares else "0.00" if name in sheet.added else "General"
            for name in columns
        ]
        lines = map(_lines, columns, ((width or _WIDEST) - _BUTTON // 2 for width in self.widths))
        self.header_height = _LINE * min(max(lines, default=1), _HEADER_LINES) + _PADDING

    def _fit_screen(self, answer: int, cells: Sequence[Sequence[Any]]) -> None:
        """Empty columns are hidden. Of the others, those with the least to show give way first."""
        lengths = [sum(map(_length, column)) for column in cells]
        if any(lengths):
            self.widths = [width * bool(n) for width, n in zip(self.widths, lengths, strict=True)]
        self.widths[answer] = _ANSWER
        while sum(self.widths) > _SCREEN and (
            wide := [i for i, width in enumerate(self.widths) if width > _SQUEEZED and i != answer]
        ):
            self.widths[min(wide, key=lambda i: lengths[i] / self.widths[i] ** 2)] -= 1

    def height(self, row: Sequence[Any]) -> int | None:
        """None for a row of one line."""
        cells = zip(row, self.widths, strict=True)
        lines = [
            _lines(as_text(v), w) for v, w in cells if v and w and isinstance(v, str | list | dict)
        ]
        most = min(max(lines, default=1), self._lines)
        return _LINE * most + _PADDING if most > 1 else None


def _width(name: str, values: Sequence[Any]) -> int:
    lengths = sorted(map(_length, values))
    longest = lengths[-1] if lengths else 0
    if longest > _WIDEST:  # the few longest wrap
        longest = max(_WIDEST // 2, lengths[len(lengths) * 9 // 10])
    wanted = max(longest / _FULL + 2, min(_length(name) + _BUTTON, _HEADING))
    return min(_WIDEST, max(_NARROWEST, math.ceil(wanted)))


def _length(value: Any) -> int:
    if isinstance(value, datetime):
        return 23 if value.tzinfo else 19
    return _span(f"{value:.10g}" if isinstance(value, float) else as_text(value))


def _span(text: str) -> int:
    text = text[: _WIDEST * _LINES_TO_JUDGE]
    return len(text) + (0 if text.isascii() else sum(east_asian_width(c) in "WF" for c in text))


def _lines(text: str, width: int) -> int:
    lines = text.split("\n", _LINES_TO_JUDGE)
    return sum(math.ceil(_span(line) / (width * _FULL)) or 1 for line in lines)
