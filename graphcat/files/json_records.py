"""Records from JSON and JSON Lines."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from graphcat import limits
from graphcat.files.cells import as_text
from graphcat.files.file import File, Problem
from graphcat.files.json_fields import Fields
from graphcat.files.json_layouts import IsHeading
from graphcat.files.json_lists import find_records, known_lists, records_at
from graphcat.files.tables import HeaderRow, Record, Table, column_key, table_of

Value = tuple[int, Any]  # its line, and a record as the file has it

_SAMPLE = 200  # records from which the nested fields are learnt
_SPACE = re.compile(r"\s*")
_TOO_DEEP = f"nested more than {limits.NESTING} levels deep."


def parse_json(file: File, text: str, *, several: bool = False, **options: Any) -> Any:
    """With `several`, a list of the values that follow one another, as `jq` prints them."""
    decoder, values, end = json.JSONDecoder(strict=False, **options), [], 0
    try:
        if not several:
            return decoder.decode(text)
        while (space := _SPACE.match(text, end)) and space.end() < len(text):
            value, end = decoder.raw_decode(text, space.end())
            values.append(value)
        return values
    except json.JSONDecodeError as error:
        cause = f"not valid JSON ({error.msg}, column {error.colno}). Mend it there."
        raise file.error(cause, error.lineno) from error
    except (RecursionError, ValueError) as error:
        raise file.error("nested too deeply, or a number is too long.") from error


def json_table(
    file: File,
    is_heading: Callable[[str], bool],
    path: str | None = None,
    stated: Collection[str] = (),
    header_row: HeaderRow | None = None,
) -> Table:
    """`path` leads to the records. `is_heading` takes a `column_key`, and `stated` holds those."""
    values, notes, counted = json_values(file, is_heading, path)
    head = list(islice(values, _SAMPLE))
    if head and all(_is_row(value) for value in head):
        rows = (v if isinstance(v, Problem) else (v[0], _cells(v[1])) for v in chain(head, values))
        table = table_of(file, rows, is_heading, "", header_row)
    else:
        table = table_of_values(file, chain(head, values), is_heading, stated, counted)
    table.notes[:0] = notes
    return table


def table_of_values(
    file: File,
    values: Iterator[Value | Problem],
    is_heading: Callable[[str], bool],
    stated: Collection[str],
    counted: File | None = None,
) -> Table:
    records = (_record(counted or file, value) for value in values)
    head = list(islice(records, _SAMPLE))
    sample = [record[1] for record in head if not isinstance(record, Problem)]
    fields = Fields(sample, _by_name(is_heading), stated)
    flat = (
        r if isinstance(r, Problem) else (r[0], fields.flat(r[1])) for r in chain(head, records)
    )
    return Table(file, flat, typed=True, role_name=fields.role_name)


def json_values(
    file: File, is_heading: Callable[[str], bool], path: str | None
) -> tuple[Iterator[Value | Problem], list[str], File]:
    """The records as they are, notes on what is left out, and the file as their numbers count."""
    lines = (
        (number, line)
        for number, line in enumerate(file.lines(), 1)
        if line.strip() and not line.startswith(("```", "//"))
    )
    head = list(islice(lines, 2))
    if not head:
        raise file.error("the file is empty. Save it again with its content.")
    first, by_name = head[0][1].strip(), _by_name(is_heading)
    one_a_line = first.startswith("{") and first.endswith("}") and len(head) == 2
    is_whole = first.startswith("[") or first == "{" or (file.suffix == ".json" and not one_a_line)
    parts: Iterable[Value | Problem]
    if is_whole:
        parts = enumerate(parse_json(file, file.text() if head[1:] else first, several=True), 1)
    else:
        parts = (_parse_line(file, *line) for line in chain(head, lines))
    if not is_whole and not path:
        return iter(parts), [], file
    notes: dict[str, None] = {}

    def records_in(value: Any) -> list[Any]:
        if _depth(value) > 2 * limits.NESTING:
            if path or not isinstance(value, list):
                raise file.error(_TOO_DEEP)
            return value  # each record is checked by itself, so the others are still read
        if not path:
            found, remarks = find_records(file, value, by_name)
            notes.update(dict.fromkeys(remarks))
        elif not (found := records_at(value, path, by_name)) and is_whole:
            raise file.error(f"no records at '{path}'. {known_lists(value, by_name)}")
        return found

    records = (r for p in parts for r in ([p] if isinstance(p, Problem) else records_in(p[1])))
    numbered = (r if isinstance(r, Problem) else (n, r) for n, r in enumerate(records, 1))
    counted = replace(file, name=f"{file.name} (counting records as lines)")
    return iter(list(numbered)) if is_whole else numbered, list(notes), counted


def _by_name(is_heading: Callable[[str], bool]) -> IsHeading:
    return lambda name: is_heading(column_key(name))


def _parse_line(file: File, number: int, line: str) -> Value | Problem:
    try:
        return number, json.loads(line.rstrip().removesuffix(","), strict=False)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "nested too deeply, or a number is too long")
        return Problem(file.place(number), f"not valid JSON ({cause}). Mend or remove the line.")


def _is_row(value: Value | Problem) -> bool:
    """A list of cells, as a spreadsheet has."""
    cells = None if isinstance(value, Problem) else value[1]
    return isinstance(cells, list) and not any(isinstance(cell, dict) for cell in cells)


def _cells(row: Any) -> list[str]:
    cells = row if isinstance(row, list) else [row]
    return ["" if cell is None else as_text(cell) for cell in cells]


def _record(file: File, item: Value | Problem) -> Record | Problem:
    if isinstance(item, Problem):
        return item
    line, value = item
    if isinstance(value, str):
        value = {"text": value}
    if not isinstance(value, dict):
        return Problem(file.place(line), 'expected an object, such as {"id": 1, "text": "..."}.')
    if _depth(value) > limits.NESTING:
        return Problem(file.place(line), _TOO_DEEP)
    return line, value


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [i for item in level for i in (item.values() if isinstance(item, dict) else item)]
    return depth
