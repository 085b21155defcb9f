"""A sheet as its filled cells alone, so that a cell in a far corner costs no more than another."""

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime, time
from typing import NamedTuple

from graphcat import limits
from graphcat.files.delimited import Row
from graphcat.files.file import File

Cells = dict[int, dict[int, str]]  # by row, then by column; both count from 0
Merged = tuple[int, int, int]  # a merged cell's first row, first column and last row
Wanted = Callable[[str], bool]  # whether to read the hidden sheet of this name

_EMPTY_COLUMNS = 100  # up to this many are kept, so that "column 5" is the sheet's fifth
CELL_BYTES = 70  # the markup that a repeated cell would take if it were written out


class Sheet(NamedTuple):
    name: str
    hidden: bool
    cells: Cells
    merged: Sequence[Merged] = ()


def filled(values: Iterable[tuple[int, int, object]]) -> Cells:
    """Gathers values that come with their row and column."""
    cells: Cells = {}
    for row, column, value in values:
        if value != "":
            cells.setdefault(row, {})[column] = as_text(value)
    return cells


def as_text(value: object) -> str:
    """The value as it would read in a CSV export."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, bool):
        return str(value).upper()
    return value.isoformat() if isinstance(value, date) else str(value)


def check_repeats(file: File, size: int) -> None:
    """A small workbook can stand for a huge one by repeating its cells."""
    if size > limits.WHOLE_FILE_BYTES:
        raise file.error(
            "with its repeated cells written out, it is past the limit of "
            f"{limits.WHOLE_FILE_BYTES // 10**6} MB. Delete stray cells, or split it."
        )


def fill_merged(file: File, cells: Cells, merged: Sequence[Merged]) -> None:
    """A cell that spans several rows holds for each of them. Empty rows stay empty."""
    rows, size = sorted(cells) if merged else [], 0
    copies: Cells = {}  # repeated rows share their cells
    for top, column, bottom in merged:
        if text := cells.get(top, {}).get(column):
            for row in rows[bisect(rows, top) : bisect(rows, bottom)]:
                check_repeats(file, size := size + len(text) + CELL_BYTES)
                if row not in copies:
                    copies[row] = dict(cells[row])
                copies[row].setdefault(column, text)
    cells.update(copies)


def rows_of(file: File, cells: Cells) -> Iterator[Row]:
    """The rows that hold something, all of one width."""
    columns = sorted({column for row in cells.values() for column in row})
    if columns and columns[-1] - len(columns) < _EMPTY_COLUMNS:
        columns = list(range(columns[-1] + 1))
    if len(cells) * len(columns) > limits.SHEET_CELLS:
        raise file.error(f"a sheet has more than {limits.SHEET_CELLS:,} cells. Split it.")
    return ((row + 1, [cells[row].get(c, "") for c in columns]) for row in sorted(cells))
