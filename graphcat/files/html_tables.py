"""The tables of a web page, which many programs export under the name of a workbook."""

from collections.abc import Iterator

from lxml import etree

from graphcat import limits
from graphcat.files.delimited import Row
from graphcat.files.file import File

SUFFIX = ".html-table"  # the kind of such a file, whatever its name


def html_grid(file: File) -> Iterator[Row]:
    """The rows of the largest table. The others are the page's banner and footer."""
    parser = etree.HTMLParser(huge_tree=True, encoding="utf-8", remove_comments=True)
    page = etree.fromstring(file.text().encode(), parser)
    tables = [table.xpath("tr | */tr") for table in page.iter("table")]
    if not any(tables):
        raise file.error("this is a web page with no table, not a workbook. Export it again.")
    etree.strip_elements(page, "script", "style", with_tail=False)
    for block in page.iter("br", "p", "div", "li", "td", "th"):
        block.tail = "\n" + (block.tail or "")
    largest = max(tables, key=lambda rows: sum(map(len, rows)))
    merged: dict[int, tuple[int, str]] = {}  # by column: the last row that a cell fills, its text
    for number, row in enumerate(largest, 1):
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
