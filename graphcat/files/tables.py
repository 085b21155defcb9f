"""Records with named fields, from CSV, TSV, Excel, JSON and JSON Lines."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from graphcat import limits
from graphcat.files import sheets
from graphcat.files.delimited import Row, read_delimited
from graphcat.files.file import File, Problem, one_line, tidy

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
GRID_SUFFIXES = (".csv", ".tsv", *sheets.SUFFIXES)
SUFFIXES = JSON_SUFFIXES + GRID_SUFFIXES

Record = tuple[int, dict[str, Any]]  # its line, and its fields


@dataclass
class Table:
    file: File
    records: Iterator[Record | Problem]
    typed: bool = False  # JSON says which values are numbers; a grid does not


def column_key(name: str) -> str:
    """`Ticket_ID`, `ticketId` and `Ticket ID` are one name."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name


def named(columns: Iterable[str], names: Iterable[str]) -> list[str]:
    """The columns that bear one of these names, in the order of the names."""
    return [column for name in names for column in columns if column_key(column) == name]


def read_tables(file: File, is_heading: Callable[[str], bool]) -> Iterator[Table]:
    """One table, or one a sheet. `is_heading` helps to find a header below a title."""
    if file.suffix in JSON_SUFFIXES:
        yield Table(file, _json_records(file), typed=True)
        return
    for grid, separator, rows in read_grids(file):
        yield Table(grid, records_of(grid, rows, is_heading, separator))


def read_grids(file: File) -> Iterator[tuple[File, str, Iterator[Row | Problem]]]:
    """Each grid's file, separator and non-empty rows."""
    grids: Iterable[tuple[File, str, Iterator[Row | Problem]]]
    if file.suffix in sheets.SUFFIXES:
        grids = (
            (File(file.path, f"{file.name}, sheet {name}" if i else file.name), "", rows)
            for i, (name, rows) in enumerate(sheets.read_sheets(file))
        )
    else:
        grids = [(file, *read_delimited(file))]
    found = False
    for grid, separator, rows in grids:
        filled = (row for row in rows if isinstance(row, Problem) or _is_filled(row[1]))
        if (first := next(filled, None)) is not None:
            found = True
            yield grid, separator, chain([first], filled)
    if not found:
        raise file.error("the file is empty. Save it again with its content.")


def _is_filled(cells: list[str]) -> bool:
    return any(map(str.strip, cells)) and not re.fullmatch(r"```\w*\s*", cells[0])


def records_of(
    file: File, rows: Iterator[Row | Problem], is_heading: Callable[[str], bool], separator: str
) -> Iterator[Record | Problem]:
    head = list(islice(rows, 30))
    start, header = _header(file, [row for row in head if not isinstance(row, Problem)], is_heading)
    for row in chain(head, rows):
        if isinstance(row, Problem):
            yield row
            continue
        line, cells = row
        if line <= start:
            continue
        if len(header) == 1 and separator:
            cells = [(separator + " ").join(cells).rstrip(separator + " ")]
        if any(map(str.strip, cells[len(header) :])):
            cause = f"{len(cells)} cells under {len(header)} headings. Put quotes around the text."
            yield Problem(file.place(line), cause)
        else:
            cells += [""] * (len(header) - len(cells))
            yield line, dict(zip(header, map(tidy, cells), strict=False))


def _header(file: File, head: list[Row], is_heading: Callable[[str], bool]) -> Row:
    """The row with the most known headings; failing that, the first that is nearly full."""
    if not head:
        raise file.error("no row can be read. Check its quotes.")
    filled = {line: sum(bool(cell.strip()) for cell in cells) for line, cells in head}
    usual = sorted(filled.values())[len(filled) // 2]

    def fitness(row: Row) -> tuple[int, bool]:
        known = sum(is_heading(column_key(cell)) for cell in row[1] if len(cell) < 60)
        return known, filled[row[0]] >= 0.75 * usual

    line, cells = max(head, key=fitness)
    if len(cells) > limits.COLUMNS:
        raise file.error(f"more than {limits.COLUMNS:,} columns. Remove some.", line)
    header: list[str] = []
    for number, cell in enumerate(cells, 1):
        name = one_line(cell) or f"column {number}"
        header.append(f"{name} {number}" if name in header else name)
    return line, header


def parse_json(file: File, text: str, **options: Any) -> Any:
    try:
        return json.loads(text, strict=False, **options)
    except json.JSONDecodeError as error:
        cause = f"not valid JSON ({error.msg}, column {error.colno}). Mend it there."
        raise file.error(cause, error.lineno) from error
    except (RecursionError, ValueError) as error:
        raise file.error("nested too deeply, or a number is too long.") from error


def _json_records(file: File) -> Iterator[Record | Problem]:
    lines = (
        (number, line)
        for number, line in enumerate(file.lines(), 1)
        if line.strip() and not line.startswith(("```", "//"))
    )
    head = list(islice(lines, 2))
    if not head:
        raise file.error("the file is empty. Save it again with its content.")
    first = head[0][1].strip()
    one_a_line = first.startswith("{") and first.endswith("}") and len(head) == 2
    if first.startswith("[") or first == "{" or (file.suffix == ".json" and not one_a_line):
        yield from _listed_records(file, parse_json(file, file.text()))
        return
    for number, line in chain(head, lines):
        try:
            yield _record(file, number, json.loads(line.rstrip().removesuffix(","), strict=False))
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "nested too deeply, or a number is too long")
            yield Problem(file.place(number), f"not valid JSON ({cause}). Mend or remove the line.")


def _listed_records(file: File, value: Any) -> Iterator[Record | Problem]:
    """A list of records, a wrapper such as {"count": 2, "tickets": [...]}, or one record."""
    if isinstance(value, dict) and not named(value, ("text", "body", "content")):
        lists = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        value = max(lists, key=len, default=value)
    for number, item in enumerate(value if isinstance(value, list) else [value], 1):
        yield _record(File(file.path, f"{file.name} (counting records as lines)"), number, item)


def _record(file: File, line: int, value: Any) -> Record | Problem:
    if isinstance(value, str):
        value = {"text": value}
    if not isinstance(value, dict):
        return Problem(file.place(line), 'expected an object, such as {"id": 1, "text": "..."}.')
    if _depth(value) > limits.NESTING:
        return Problem(file.place(line), f"nested more than {limits.NESTING} levels deep.")
    return line, {
        one_line(key) or "column": tidy(item) if isinstance(item, str) else item
        for key, item in value.items()
    }


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [i for item in level for i in (item.values() if isinstance(item, dict) else item)]
    return depth
