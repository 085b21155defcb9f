"""Rows of Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, time

from graphcat import limits
from graphcat.files.delimited import Row
from graphcat.files.file import File

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def read_sheets(file: File) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each visible sheet's name and rows. Cells read as they would in a CSV export."""
    import python_calamine as calamine

    try:
        data = file.office_data()
        _check_extent(file, data)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in book.sheets_metadata:
            if sheet.visible == calamine.SheetVisibleEnum.Visible:
                cells = book.get_sheet_by_name(sheet.name, load_merged_cells=False)
                rows = cells.to_python(skip_empty_area=False)
                yield sheet.name, enumerate(([_cell(v) for v in row] for row in rows), 1)
    except calamine.PasswordError as error:
        raise file.error("the file is encrypted. Save a copy without the password.") from error
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise file.error("the workbook is corrupt. Save it again.") from error


def _check_extent(file: File, data: bytes) -> None:
    """One stray cell in a far corner makes the library allocate the whole rectangle."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return
    archive = zipfile.ZipFile(io.BytesIO(data))
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            corner = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', archive.open(name).read(4000))
            if corner:
                width = sum((c - 64) * 26**i for i, c in enumerate(reversed(corner[1])))
                if width * int(corner[2]) > limits.SHEET_CELLS:
                    raise file.error(
                        f"a sheet spans more than {limits.SHEET_CELLS:,} cells. "
                        "Delete stray cells, or save it as CSV."
                    )


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, bool):
        return str(value).upper()
    return value.isoformat() if isinstance(value, date) else str(value)
