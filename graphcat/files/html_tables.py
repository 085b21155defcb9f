"""The tables of a web page, which many programs export under the name of a workbook."""

from collections.abc import Iterator, Sequence
from itertools import islice

from lxml import etree

from graphcat import limits
from graphcat.files.delimited import Row
from graphcat.files.file import File, one_line

SUFFIX = ".html-table"  # the kind of such a file, whatever its name


def html_grid(file: File) -> tuple[Iterator[Row], list[Row]]:
    """The rows of the largest table and of those with its headings, as a report in pages has.

    With them come the other tables, such as a banner: each one's line and first words.
    """
    parser = etree.HTMLParser(huge_tree=True, encoding="utf-8", remove_comments=True)
    page = etree.fromstring(file.text().encode(), parser)
    tables = {table: rows for table in page.iter("table") if (rows := table.xpath("tr | */tr"))}
    if not tables:
        raise file.error("this is a web page with no table, not a workbook. Export it again.")
    etree.strip_elements(page, "script", "style", with_tail=False)
    for block in page.iter("br", "p", "div", "li", "td", "th"):
        block.tail = "\n" + (block.tail or "")
    largest = max(tables, key=lambda table: sum(map(len, tables[table])))
    # The tables around it only lay out the page, and those inside it are its cells' text.
    nested = {*largest.iterancestors("table"), *largest.iterdescendants("table")}
    headings = _words(tables[largest][0])
    read: list[etree._Element] = []
    others: list[Row] = []
    for table, rows in tables.items():
        if table is largest or (table not in nested and _words(rows[0]) == headings):
            read += rows[1:] if read else rows
        elif table not in nested and (words := _words(table)):
            others.append((table.sourceline, [words]))
    return _rows(file, read), others


def _words(element: etree._Element) -> str:
    return one_line("".join(islice(element.itertext(), 200)))


def _rows(file: File, rows: Sequence[etree._Element]) -> Iterator[Row]:
    merged: dict[int, tuple[int, str]] = {}  # by column: the last row that a cell fills, its text
    for number, row in enumerate(rows, 1):
        cells = {at: text for at, (last, text) in merged.items() if last >= number}
        at = 0
        for cell in row.xpath("td | th"):
            while at in cells:
                at += 1
            cells[at] = "".join(cell.itertext()).strip()
            merged[at] = number + _span(cell, "rowspan") - 1, cells[at]
            at += _span(cell, "colspan")
            if at > limits.COLUMNS:
                raise file.error(f"more than {limits.COLUMNS:,} columns. Remove some.", number)
        if any(cells.values()):
            yield number, [cells.get(at, "") for at in range(max(cells) + 1)]


def _span(cell: etree._Element, name: str) -> int:
    stated = cell.get(name, "")[:6]
    return max(1, int(stated)) if stated.isdecimal() else 1
