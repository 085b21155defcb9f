"""Rows of Excel and OpenDocument workbooks."""

import io
import zipfile
from collections.abc import Iterator

from graphcat.files import ods, xls, xlsx
from graphcat.files.cells import Cells, rows_of
from graphcat.files.delimited import Row
from graphcat.files.file import File, Unreadable

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def read_sheets(file: File) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each visible sheet's name and rows. Cells read as they would in a CSV export."""
    try:
        for name, cells in _sheets(file):
            yield name, rows_of(file, cells)
    except Unreadable:
        raise
    except BaseException as error:
        # Parsers fail in many ways, and a panic in one written in Rust is no `Exception`.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise file.error("the workbook is corrupt. Save it again.") from error


def _sheets(file: File) -> Iterator[tuple[str, Cells]]:
    """Goes by the content, because workbooks often bear another format's extension."""
    data = file.office_data()
    if data.startswith(xls.SIGNATURE):
        return xls.read(file, data)
    archive = zipfile.ZipFile(io.BytesIO(data))
    if "content.xml" in archive.namelist():
        return ods.read(file, archive)
    return xlsx.read(file, data)
