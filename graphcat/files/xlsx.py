"""Cells of zipped Excel workbooks.

Calamine allocates the whole rectangle around a sheet's cells, whatever size the sheet declares.
So the cells are located first, and scattered ones are packed together before it sees them.
"""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from graphcat import limits
from graphcat.files.cells import Sheet, Wanted, check_repeats, filled
from graphcat.files.file import File

_SHEET = re.compile(rb"<(?:[\w.-]+:)?sheetData[\s>]")
_TAG = re.compile(rb"""<((?:[\w.-]++:)?)(c|row)(?=[\s>/])((?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+)>""")
_PLACE = re.compile(rb"""\sr\s*+=\s*+["']([A-Za-z]*+)(\d++)["']""")
_STRING = re.compile(rb"<(?:[\w.-]++:)?si[\s>/]")
_STRING_USE = re.compile(rb"""\st=["']s["'][^<>]{0,200}+>\s*+<(?:[\w.-]++:)?v>(\d{1,9})<""")
_PACKED_ROW = 300  # cells; a multiple of three
_BINARY_VALUES = {*range(2, 12), 62}  # the records of .xlsb that hold a cell's value


def read(file: File, data: bytes, wanted: Wanted) -> Iterator[Sheet]:
    import python_calamine as calamine

    archive = zipfile.ZipFile(io.BytesIO(data))
    _check_shared_strings(file, archive)
    packed = any(_needs_packing(file, name, archive.read(name)) for name in archive.namelist())
    book = calamine.CalamineWorkbook.from_filelike(_packed(archive) if packed else io.BytesIO(data))
    for about in book.sheets_metadata:
        hidden = about.visible != calamine.SheetVisibleEnum.Visible
        if hidden and not wanted(about.name):
            yield Sheet(about.name, hidden, {})
            continue
        sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
        merged = [(*start, end[0]) for start, end in sheet.merged_cell_ranges or ()]
        cells = filled(_unpacked(sheet) if packed else _in_place(sheet))
        yield Sheet(about.name, hidden, cells, merged)


def _check_shared_strings(file: File, archive: zipfile.ZipFile) -> None:
    """A text is stored once, but each cell that shows it gets a copy."""
    names = archive.namelist()
    table = next((name for name in names if name.lower().endswith("/sharedstrings.xml")), None)
    sizes = [len(string) for string in _STRING.split(archive.read(table))[1:]] if table else []
    uses = (int(use[1]) for name in names for use in _STRING_USE.finditer(archive.read(name)))
    check_repeats(file, sum(sizes[number] for number in uses if number < len(sizes)))


def _needs_packing(file: File, name: str, part: bytes) -> bool:
    if re.search(r"(?i)sheets/[^/]*\.bin$", name) and "index" not in name.lower():
        if _is_scattered(_binary_places(part)):
            raise file.error("a sheet's cells lie far apart. Delete stray cells, or save as .xlsx.")
        return False
    return bool(_SHEET.search(part)) and _is_scattered((r, c) for r, c, _ in _places(part))


def _is_scattered(places: Iterable[tuple[int, int]]) -> bool:
    count = height = width = 0
    for row, column in places:
        count += 1
        if row >= height:
            height = row + 1
        if column >= width:
            width = column + 1
    return height * width > max(limits.SPARSE_CELLS, limits.SPARSE_RATIO * count)


def _places(part: bytes) -> Iterator[tuple[int, int, re.Match[bytes]]]:
    """The row, column and opening tag of each cell with content. Unstated places follow on."""
    row = column = -1
    for tag in _TAG.finditer(part):
        stated = _PLACE.search(tag[3])
        if tag[2] == b"row":
            row, column = int(stated[2]) - 1 if stated else row + 1, -1
            continue
        column = _column(stated[1][:8]) if stated else column + 1
        if not tag[3].endswith(b"/"):
            yield int(stated[2]) - 1 if stated else row, column, tag


@lru_cache(maxsize=20_000)
def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**i for i, letter in enumerate(reversed(letters.upper()))) - 1


def _reference(number: int) -> bytes:
    """Where a packed sheet has its cell of this number, such as `AB12`."""
    row, column = divmod(number, _PACKED_ROW)
    first, second = divmod(column, 26)
    return b"%s%d" % (bytes([64 + first, 65 + second] if first else [65 + second]), row + 1)


def _packed(archive: zipfile.ZipFile) -> io.BytesIO:
    """A copy in which each cell has become three adjacent ones: its row, its column and itself."""
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target:
        for name in dict.fromkeys(archive.namelist()):
            part, done, packed = archive.read(name), 0, bytearray()
            for number, (row, column, tag) in enumerate(
                _places(part) if _SHEET.search(part) else ()
            ):
                packed += part[done : tag.start()]
                for at, value in enumerate((row, column), 3 * number):
                    packed += b'<c r="%s"><v>%d</v></c>' % (_reference(at), value)
                others = _PLACE.sub(b"", tag[3])
                packed += b'<%sc r="%s"%s>' % (tag[1], _reference(3 * number + 2), others)
                done = tag.end()
            target.writestr(name, packed + part[done:])
    copy.seek(0)
    return copy


def _unpacked(sheet: Any) -> Iterator[tuple[int, int, object]]:
    for values in sheet.to_python():
        for row, column, value in zip(values[::3], values[1::3], values[2::3], strict=False):
            if value != "":
                yield int(row), int(column), value


def _in_place(sheet: Any) -> Iterator[tuple[int, int, object]]:
    top, left = sheet.start or (0, 0)
    for row, values in enumerate(sheet.to_python(), top):
        for column, value in enumerate(values, left):
            yield row, column, value


def _binary_places(part: bytes) -> Iterator[tuple[int, int]]:
    """A record of .xlsb is a kind, a size and a body. Kind 0 starts a row."""
    at = row = 0
    while at < len(part):
        kind, at = _varint(part, at)
        size, at = _varint(part, at)
        first = int.from_bytes(part[at : at + 4], "little")
        if kind == 0:
            row = first
        elif kind in _BINARY_VALUES:
            yield row, first
        at += size


def _varint(part: bytes, at: int) -> tuple[int, int]:
    value = 0
    for i, byte in enumerate(part[at : at + 4]):
        value |= (byte & 0x7F) << 7 * i
        if byte < 0x80:
            return value, at + i + 1
    return value, at + 4
