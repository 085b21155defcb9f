"""Rows of Excel and OpenDocument workbooks."""

import io
import zipfile
from collections.abc import Iterator

from graphcat.files import ods, xls, xlsx
from graphcat.files.cells import Sheet, Wanted, fill_merged, rows_of
from graphcat.files.delimited import Row
from graphcat.files.file import File, Unreadable

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def read_sheets(
    file: File, wanted: Wanted = lambda name: False
) -> Iterator[tuple[str, bool, Iterator[Row]]]:
    """Each sheet's name, whether it is hidden, and its rows. Cells read as in a CSV export.

    A hidden sheet has rows only if it is `wanted`.
    """
    try:
        for sheet in _sheets(file, wanted):
            fill_merged(file, sheet.cells, sheet.merged)
            yield sheet.name, sheet.hidden, rows_of(file, sheet.cells)
    except Unreadable:
        raise
    except BaseException as error:
        # Parsers fail in many ways, and a panic in one written in Rust is no `Exception`.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise file.error("the workbook is corrupt. Save it again.") from error


def _sheets(file: File, wanted: Wanted) -> Iterator[Sheet]:
    """Goes by the content, because workbooks often bear another format's extension."""
    data = file.office_data()
    if data.startswith(xls.SIGNATURE):
        return xls.read(file, data, wanted)
    archive = zipfile.ZipFile(io.BytesIO(data))
    if "content.xml" in archive.namelist():
        return ods.read(file, archive, wanted)
    return xlsx.read(file, data, wanted)
