"""Writes Excel workbooks a row at a time. Text is always written as text, never as a formula."""

import math
import re
import tempfile
from collections.abc import Iterable
from contextlib import closing
from datetime import UTC, date, datetime, time
from functools import cache, partial
from itertools import chain, count, islice
from typing import Any, BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_rowcol_to_cell

from graphcat import limits
from graphcat.errors import InputError
from graphcat.files.output import Question, Sheet, as_text
from graphcat.files.ownership import LONG_CELL_COLUMNS, MARK
from graphcat.files.spool import Spooled
from graphcat.files.xlsx_layout import Layout

LONG_CELLS = "Long cells"
_GOES_ON = f" … [The whole text is on the sheet '{LONG_CELLS}'.]"
_OPENING = 1000  # characters of a long text that stay in its cell
_DIGITS = 15  # Excel rounds what has more
_FIRST_DAY = date(1900, 3, 1)  # spreadsheets do not agree on earlier ones
_THEIRS, _OURS = "#E7E9EC", "#D9E7F7"  # the headers' colours
_TO_FILL = {"num_format": "@", "text_wrap": True, "bg_color": "#FFF8DC"}
_TO_FILL |= {"border": 1, "border_color": "#C9C9C9"}
_RIGHT = {"align": "right", "indent": 2}  # clear of the next column, and of the filter's button
_TRUTH = '"TRUE";"TRUE";"FALSE"'  # without it, LibreOffice shows some as 1 and 0


def write_workbook(stream: BinaryIO, sheets: Iterable[Sheet], kind: str) -> None:
    scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    with scratch as folder, closing(Spooled[list[str]]()) as long_cells:
        book = Workbook(stream, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        book.set_custom_property(MARK, kind or "listing")
        writer = _Writer(book, long_cells)
        for sheet in sheets:
            writer.add(sheet)
        writer.add_long_cells()
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError, such as a full disk


class _Writer:
    def __init__(self, book: Workbook, long_cells: Spooled[list[str]]) -> None:
        self._book, self._names = book, {"history", LONG_CELLS.lower()}  # Excel keeps the first
        self._style = cache(lambda **style: book.add_format({"valign": "top"} | style))
        self._long_cells = long_cells

    def add(self, sheet: Sheet) -> None:
        columns, records = sheet.table()
        if len(columns) > limits.EXCEL_COLUMNS:
            raise InputError(
                f"A sheet holds {limits.EXCEL_COLUMNS:,} columns, and this needs "
                f"{len(columns):,}. Write a .csv or .parquet file."
            )
        rows = (list(record.values()) for record in records)
        head = list(islice(rows, 300))
        layout, waiting = Layout(sheet, columns, head), chain(head, rows)
        self._page(sheet, layout, waiting)
        for first in waiting:  # rows past a sheet's last go on in another
            self._page(sheet, layout, chain([first], waiting))

    def _page(self, sheet: Sheet, layout: Layout, rows: Iterable[list[Any]]) -> None:
        page = self._book.add_worksheet(self._free_name(sheet.name))
        top = last = self._heading(page, sheet, layout)
        asked = layout.columns.index(sheet.question.column) if sheet.question else None
        for last, row in enumerate(islice(rows, limits.EXCEL_ROWS - top - 1), top + 1):
            if height := layout.height(row):
                page.set_row(last, height)
            for column, value in enumerate(row):
                if column == asked:
                    page.write_blank(last, column, None, self._style(**_TO_FILL))
                if value is not None and value != "":
                    self._cell(page, last, column, value, layout)
        if layout.columns:
            page.autofilter(top, 0, last, len(layout.columns) - 1)
        if sheet.question and asked is not None and last > top:
            self._drop_down(page, asked, top, last, sheet.question)

    def _heading(self, page: Any, sheet: Sheet, layout: Layout) -> int:
        """Returns the header's row."""
        for row, note in enumerate(sheet.notes):
            page.write_string(row, 0, note, self._style(italic=True))
        top = len(sheet.notes) + bool(sheet.notes)
        page.set_row(top, layout.header_height)
        for column, (name, width) in enumerate(zip(layout.columns, layout.widths, strict=True)):
            page.set_column(column, column, width or None, None, {"hidden": not width})
            colour = _OURS if name in sheet.added else _THEIRS
            side = _RIGHT if layout.is_numeric[column] else {}
            style = self._style(bold=True, text_wrap=True, bottom=1, bg_color=colour, **side)
            page.write_blank(top, column, None, style)
            if heading := sheet.headings.get(name, name):
                self._text(page, top, column, heading, style)
        page.freeze_panes(top + 1, 0)
        page.set_landscape()
        page.fit_to_pages(math.ceil(sum(layout.widths) / 260) or 1, 0)
        page.repeat_rows(top)
        page.hide_gridlines(0)  # so they are printed too
        page.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        return top

    def _cell(self, page: Any, row: int, column: int, value: Any, layout: Layout) -> None:
        side = _RIGHT if layout.is_numeric[column] else {"align": "left"}
        style = partial(self._style, **side)
        if isinstance(value, bool):
            page.write_boolean(row, column, value, style(num_format=_TRUTH))
        elif isinstance(value, int) and abs(value) < 10**_DIGITS:
            page.write_number(row, column, value, style(num_format="0"))
        elif isinstance(value, float) and math.isfinite(value):
            page.write_number(row, column, value, style(num_format=layout.numbers[column]))
        elif pattern := _date_pattern(value):
            if isinstance(value, datetime) and value.tzinfo:
                value = value.astimezone(UTC).replace(tzinfo=None)
            page.write_datetime(row, column, value, style(num_format=pattern))
        else:
            self._text(page, row, column, as_text(value), style(text_wrap=True))

    def _text(self, page: Any, row: int, column: int, text: str, style: Any) -> None:
        half = limits.EXCEL_CHARACTERS // 2  # Excel counts an emoji as two
        if len(text) > half and len(text.encode("utf-16-le")) // 2 > limits.EXCEL_CHARACTERS:
            parts = [text[start : start + half] for start in range(0, len(text), half)]
            self._long_cells.append([page.name, xl_rowcol_to_cell(row, column), *parts])
            text = text[:_OPENING] + _GOES_ON
        page.write_string(row, column, text, style)

    def add_long_cells(self) -> None:
        page = None
        for row, cells in enumerate(self._long_cells, 1):
            if page is None:
                page = self._book.add_worksheet(LONG_CELLS)
                page.set_column(0, 0, 20)
                page.set_column(2, 2, 100)
                page.write_row(0, 0, LONG_CELL_COLUMNS, self._style(bold=True))
            page.set_row(row, 60)
            for column, text in enumerate(cells):
                if page.write_string(row, column, text, self._style(text_wrap=True)):
                    raise InputError("The texts are too long for Excel. Write .csv or .parquet.")

    def _drop_down(self, page: Any, column: int, top: int, last: int, question: Question) -> None:
        """The choices have a sheet, as a list in the rule itself ends at 255 characters."""
        choices = self._book.add_worksheet(self._free_name("Choices"))
        choices.hide()
        for row, choice in enumerate(question.choices):
            choices.write_string(row, 0, choice)
        source = f"='{choices.name}'!$A$1:$A${len(question.choices)}"
        rule = {"validate": "list", "source": source, "show_error": False}
        page.data_validation(top + 1, column, last, column, rule)
        page.data_validation(
            top, column, top, column, {"validate": "any", "input_message": question.help}
        )
        page.set_selection(top, column, top, column)  # so that the help shows on opening

    def _free_name(self, wanted: str) -> str:
        wanted = " ".join(re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", wanted).split()) or "Sheet"
        for number in count(1):
            end = f" ({number})" * (number > 1)
            start = wanted.encode("utf-16-le", "ignore")[: 2 * (31 - len(end))]
            name = start.decode("utf-16-le", "ignore").rstrip() + end
            if name.lower() not in self._names:
                break
        self._names.add(name.lower())
        return name


def _date_pattern(value: Any) -> str | None:
    """None for what Excel cannot hold as a date or a time."""
    if isinstance(value, datetime):
        pattern = "yyyy-mm-dd hh:mm:ss" + ' "UTC"' * bool(value.tzinfo)
        return pattern if value.date() >= _FIRST_DAY else None
    if isinstance(value, date):
        return "yyyy-mm-dd" if value >= _FIRST_DAY else None
    return "hh:mm:ss" if isinstance(value, time) and not value.tzinfo else None
