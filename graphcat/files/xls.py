"""Cells of Excel 97 workbooks. xlrd reads them, as it can keep each row at its own length."""

import io
import re
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from graphcat.files.cells import Sheet, Wanted, filled
from graphcat.files.file import File

SIGNATURE = b"\xd0\xcf\x11\xe0"
_DURATION = re.compile(r"\[(?:h+|m+|s+)\]", re.IGNORECASE)


def read(file: File, data: bytes, wanted: Wanted) -> Iterator[Sheet]:
    import xlrd  # type: ignore[import-untyped]

    try:
        book = xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),  # or it prints its warnings
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise file.error("the file is encrypted. Save a copy without the password.") from error
        raise
    for number in range(book.nsheets):
        sheet = book.sheet_by_index(number)
        hidden = bool(sheet.visibility)
        cells = filled(_values(book, sheet)) if not hidden or wanted(sheet.name) else {}
        merged = [(top, left, below - 1) for top, below, left, _ in sheet.merged_cells]
        yield Sheet(sheet.name, hidden, cells, merged)
        book.unload_sheet(number)


def _values(book: Any, sheet: Any) -> Iterator[tuple[int, int, object]]:
    import xlrd

    for row in range(sheet.nrows):
        for column, kind in enumerate(sheet.row_types(row)):
            if kind == xlrd.XL_CELL_DATE:
                yield row, column, _moment(book, sheet.cell(row, column))
            elif kind == xlrd.XL_CELL_BOOLEAN:
                yield row, column, bool(sheet.cell_value(row, column))
            elif kind in (xlrd.XL_CELL_TEXT, xlrd.XL_CELL_NUMBER):
                yield row, column, sheet.cell_value(row, column)


def _moment(book: Any, cell: Any) -> object:
    """A date, a time of day or a duration, each of which is stored as a number of days."""
    import xlrd

    try:
        if _DURATION.search(book.format_map[book.xf_list[cell.xf_index].format_key].format_str):
            return timedelta(milliseconds=round(cell.value * 86_400_000))
        moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
    except (OverflowError, ValueError):
        return cell.value
    return moment.time() if cell.value < 1 else moment
