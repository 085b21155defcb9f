"""Rows inside a table that are no records: totals, remarks and the header over again."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

from graphcat.files.delimited import Row
from graphcat.files.file import Problem
from graphcat.files.header import HEAD
from graphcat.files.profiles import Profile, kind_of, profile_columns, word_count
from graphcat.files.tables import Record, Table, quoted_rows

_TOTAL = re.compile(r"(?i)(?:grand |sub-? ?)?(?:totals?|sum|summe|gesamt|average|合计)[\s:(\d)]*")


def without_remarks(table: Table) -> Iterator[Record | Problem]:
    """The table's records. The rows that are left out are added to its notes."""
    if not table.header or len(table.header.names) < 2:
        yield from table.records
        return
    head = list(islice(table.records, HEAD))
    records = (item[1] for item in head if not isinstance(item, Problem))
    columns = list(profile_columns(filter(_is_ordinary, records)).values())
    left_out: list[Row] = []
    for item in chain(head, table.records):
        if not isinstance(item, Problem):
            cells = list(item[1].values())
            if cells == table.header.names or _is_remark(cells, columns):
                left_out.append((item[0], [cell[:100] for cell in cells if cell][:10]))
                continue
        yield item
    if left_out:
        table.notes.append(f"left out as totals, remarks or headings: {quoted_rows(left_out)}.")


def _is_ordinary(record: Mapping[str, str]) -> bool:
    cells = [cell for cell in record.values() if cell]
    return len(cells) > 1 and cells != list(record) and not _TOTAL.fullmatch(cells[0][:100])


def _is_remark(cells: Sequence[str], columns: Sequence[Profile]) -> bool:
    first, *rest = [at for at, cell in enumerate(cells) if cell] or [0]
    if not columns or (rest and not _TOTAL.fullmatch(cells[first][:100])):
        return False
    if _TOTAL.fullmatch(cells[first][:100]):
        # Beside a figure alone it could be a one-word answer, unless another column is left blank.
        answer = columns[first].kind == "prose" and len(rest) + 1 == len(cells)
        return bool(rest) and not answer and all(kind_of(cells[at]) == "number" for at in rest)
    words = kind_of(cells[first]) in ("phrase", "prose") and word_count(cells[first]) > 1
    return words and columns[first].kind in ("number", "date", "code") and first == 0
