"""Cells of OpenDocument workbooks. They are streamed, so that empty repeats cost nothing.

Calamine would allocate the whole rectangle around them.
"""

import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, time
from xml.etree.ElementTree import Element, iterparse

from graphcat.files.cells import CELL_BYTES, Cells, Merged, Sheet, Wanted, as_text, check_repeats
from graphcat.files.file import File

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
_CELLS = (_TABLE + "table-cell", _TABLE + "covered-table-cell")
_MARKS = {_TEXT + "tab": "\t", _TEXT + "line-break": "\n"}


def read(file: File, archive: zipfile.ZipFile, wanted: Wanted) -> Iterator[Sheet]:
    manifest = "META-INF/manifest.xml"
    if manifest in archive.namelist() and b":encryption-data" in archive.read(manifest):
        raise file.error("the file is encrypted. Save a copy without the password.")
    return _Reader(file).sheets(archive, wanted)


class _Reader:
    def __init__(self, file: File) -> None:
        self.file = file
        self.size = 0  # of the cells so far, with their repeats written out
        self.merged: list[Merged] = []  # in the current sheet

    def sheets(self, archive: zipfile.ZipFile, wanted: Wanted) -> Iterator[Sheet]:
        hidden = set()
        cells: Cells = {}
        at = 0
        with archive.open("content.xml") as stream:
            for _, element in iterparse(stream):
                if element.tag == _TABLE + "table-row":
                    repeats = _count(element, _TABLE + "number-rows-repeated")
                    if row := self.row(element, at, repeats):
                        cells.update(dict.fromkeys(range(at, at + repeats), row))
                    at += repeats
                    element.clear()
                elif element.tag == _TABLE + "table":
                    name = element.get(_TABLE + "name", "")
                    unseen = element.get(_TABLE + "style-name") in hidden
                    shown = {} if unseen and not wanted(name) else cells
                    yield Sheet(name, unseen, shown, self.merged)
                    cells, at, self.merged = {}, 0, []
                    element.clear()
                elif element.tag == _STYLE + "style" and any(
                    properties.get(_TABLE + "display") == "false" for properties in element
                ):
                    hidden.add(element.get(_STYLE + "name", ""))

    def row(self, element: Element, number: int, times: int) -> dict[int, str]:
        row: dict[int, str] = {}
        at = 0
        for cell in element:
            if cell.tag in _CELLS:
                repeats = _count(cell, _TABLE + "number-columns-repeated")
                if text := as_text(self.value(cell)):
                    self.grow(times * repeats * (len(text) + CELL_BYTES))
                    row.update(dict.fromkeys(range(at, at + repeats), text))
                    if (span := _count(cell, _TABLE + "number-rows-spanned")) > 1:
                        self.merged.append((number, at, number + span - 1))
                at += repeats
        return row

    def value(self, cell: Element) -> object:
        if (number := cell.get(_OFFICE + "value")) is not None:
            return float(number)
        if (truth := cell.get(_OFFICE + "boolean-value")) is not None:
            return truth.lower() == "true"
        if moment := cell.get(_OFFICE + "date-value") or cell.get(_OFFICE + "time-value"):
            return _moment(moment)
        if (text := cell.get(_OFFICE + "string-value")) is not None:
            return text
        if cell.get(_OFFICE + "value-type") != "string":
            return ""
        return "\n".join("".join(self.pieces(p)) for p in cell if p.tag.startswith(_TEXT))

    def pieces(self, element: Element) -> Iterator[str]:
        if element.tag == _TEXT + "s":
            self.grow(spaces := _count(element, _TEXT + "c"))
            yield " " * spaces
        elif element.tag != _OFFICE + "annotation":
            yield _MARKS.get(element.tag) or element.text or ""
            for child in element:
                yield from self.pieces(child)
                yield child.tail or ""

    def grow(self, size: int) -> None:
        self.size += size
        check_repeats(self.file, self.size)


def _count(element: Element, attribute: str) -> int:
    return max(1, int(element.get(attribute, 1)))


def _moment(text: str) -> object:
    """A date or a time of day. A longer duration stays as it is written."""
    with suppress(ValueError):
        if clock := re.fullmatch(r"PT(\d\d)H(\d\d)M(\d\d(?:\.\d+)?)S", text):
            return time.fromisoformat(":".join(clock.groups()))
        return datetime.fromisoformat(text)
    return text
