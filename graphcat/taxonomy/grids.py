"""Finds a taxonomy's table in a file: its sheet, its header and its rows."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TypeVar

from graphcat.files import sheets
from graphcat.files.delimited import Row
from graphcat.files.file import Problem, Unreadable, tidy
from graphcat.files.header import HEAD
from graphcat.files.profiles import Profile, kind_of, word_count
from graphcat.files.tables import column_key, quoted_rows, read_grids, table_of
from graphcat.progress import some
from graphcat.taxonomy import headings, lines, table
from graphcat.taxonomy.draft import Draft

_Item = TypeVar("_Item")


def read(draft: Draft, language: str) -> None:
    if draft.file.suffix in sheets.SUFFIXES:
        read_rows(draft, _sheet(draft), "", language)
    else:
        _, separator, rows = next(read_grids(draft.file))
        read_rows(draft, list(_strictly(rows)), separator, language)


def read_rows(
    draft: Draft, rows: list[Row], separator: str, language: str, stated: int | None = None
) -> None:
    """`stated` is the header's line, where the format says it."""
    stated = draft.layout.header_row if stated is None else stated
    if all(re.fullmatch(r"<\S+>", cells[0].strip()) and cells[1:] for _, cells in rows):
        for line, cells in rows:  # Annif's list
            draft.with_id(cells[0].strip()[1:-1], cells[1], line)
            draft.leave_out("column", *(n for n, cell in enumerate(cells[2:], 3) if cell.strip()))
        return
    if stated is None and rows and _is_download(rows):  # nothing is left to guess
        names = rows[0][1]
        cells_by_name = [(line, zip(names, map(tidy, cells), strict=True)) for line, cells in rows]
        table.read_records(draft, [(n, dict(pairs)) for n, pairs in cells_by_name[1:]], language)
        return
    if _is_list(rows, separator):
        rows = [(line, [f"{separator} ".join(filter(None, cells))]) for line, cells in rows]
        comments = [(line, cells[0]) for line, cells in rows if cells[0].startswith("# ")]
        if len(comments) < len(rows) and rows[0][1][0].startswith("# "):
            lines.leave_out(draft, comments, "a comment")
            rows = [row for row in rows if not row[1][0].startswith("# ")]
        stated = _list_header(rows) if stated is None else stated
        if draft.layout.header_row is None and not stated and _has_title(rows):
            question = f"is {quoted_rows(rows[:1])} a title or a category?"
            raise draft.ask(question, f"--header-row {rows[0][0]}, or --no-header")
    found = table_of(draft.file, iter(rows), headings.is_heading, separator, stated)
    records, header = list(_strictly(found.records)), found.header
    assert header
    is_doubtful = bool(header.line) and not header.sure
    if is_doubtful and any(set(header.names) & set(record.values()) for _, record in records):
        read_rows(draft, rows, separator, language, 0)  # no heading comes again as a cell
        return
    if is_doubtful and not _stands_out(header.names, records):
        question = f"is {quoted_rows([(header.line, header.names)])} a header or a category?"
        raise draft.ask(question, f"--header-row {header.line}, or --no-header")
    draft.notes += [
        note[0].upper() + note[1:] for note in found.notes if header.names[1:] or header.line
    ]
    headed = [record for record in records if list(record[1].values()) == header.names]
    draft.leave_out("line", *(line for line, _ in headed), why="the header again")
    table.read_records(draft, [r for r in records if list(r[1].values()) != header.names], language)


def _is_download(rows: list[Row]) -> bool:
    names = rows[0][1]
    is_regular = all(len(cells) == len(set(names)) and any(cells) for _, cells in rows)
    return is_regular and headings.DOWNLOAD.issubset(names)


def _strictly(items: Iterable[_Item | Problem]) -> Iterator[_Item]:
    """A taxonomy with a row missing would mislead, so nothing is skipped."""
    for item in items:
        if isinstance(item, Problem):
            raise Unreadable(item.place, item.cause)
        yield item


def _is_list(rows: list[Row], separator: str) -> bool:
    """One column, in which a name may hold a comma without quotes."""
    if len({i for _, cells in rows for i, cell in enumerate(cells) if cell.strip()}) == 1:
        return True
    wide = [cells[0] for _, cells in rows if cells[1:]]
    firsts = [cells[0] for _, cells in rows if not cells[1:]]
    is_headed = any(headings.is_heading(column_key(cell)) for cell in wide[:1])
    return (
        separator == ","
        and len(wide) < len(firsts)
        and not is_headed
        and not {"", *firsts} & set(wide)
    )


def _list_header(rows: list[Row]) -> int:
    """The first row if it is a usual heading, or such a row below a title."""
    for i, (line, cells) in enumerate(rows[:4]):
        is_titled = line > i + 1 or column_key(cells[0]) in ("name", *headings.PATH)
        if headings.is_list_heading(cells[0]) and (
            not i or is_titled or kind_of(rows[0][1][0]) == "prose"
        ):
            return line
    return 0


def _has_title(rows: list[Row]) -> bool:
    """Whether the first row, and no other, has an empty row below it."""
    gaps = [below[0] > above[0] + 1 for above, below in pairwise(rows)]
    return len(gaps) > 2 and gaps[0] and not any(gaps[1:]) and "\n" not in rows[0][1][0]


def _stands_out(names: list[str], records: list[tuple[int, dict[str, str]]]) -> bool:
    """A heading is much shorter than its cells, lacks a mark that all have, or does not recur."""
    for name in names:
        column = Profile(name, [record[name] for _, record in records])
        marks = (set(re.findall(r"[>/:|_\\]", cell)) for cell in column.filled)
        if column.filled[1:] and word_count(name) + 2 < min(map(word_count, column.filled)):
            return True
        if column.filled[1:] and set.intersection(*marks) - set(name):
            return True
        if (
            name.casefold() not in column.values
            and len(column.values) > 1
            and column.variety <= 0.5
        ):
            return True
    return False


def _sheet(draft: Draft) -> list[Row]:
    file, wanted = draft.file, draft.layout.sheet

    def is_wanted(name: str) -> bool:
        return column_key(name) == column_key(wanted or "")

    found = {}
    for name, hidden, rows in sheets.read_sheets(file, is_wanted):
        if filled := [row for row in rows if any(map(str.strip, row[1]))]:
            found[name] = filled
        elif hidden:
            draft.leave_out("sheet", name, why="hidden")
    if not found:
        raise file.error("the file is empty. Save it again with its content.")
    if wanted:
        best = [wanted] if wanted in found else list(filter(is_wanted, found))
        if not best:
            raise file.error(f"no sheet '{wanted}' with content among {some(list(found))}.")
    else:
        fitness = {name: _fitness(rows[:HEAD]) for name, rows in found.items()}
        best = [name for name in found if fitness[name] == max(fitness.values())]
    if best[1:]:
        raise draft.ask(f"the sheets {some(best)} could each be the taxonomy.", "--sheet")
    draft.leave_out("sheet", *(name for name in found if name != best[0]), why="see --sheet")
    return found[best[0]]


def _fitness(rows: list[Row]) -> int:
    """2 under a taxonomy's headings, 1 for other short cells, 0 for a page of remarks or dates."""
    for _, cells in rows[:10]:
        known = [cell for cell in cells if len(cell) < 60 and headings.is_heading(column_key(cell))]
        filled = list(filter(None, cells))
        is_headed = known[1:] or any(headings.is_list_heading(c) for c in known)
        if is_headed and (cells is rows[0][1] or 2 * len(known) > len(filled)):
            return 2
    texts = Profile("", [cell for _, cells in rows for cell in cells])
    return int(texts.share("prose", "date") < 0.2)
