"""Taxonomies in CSV, TSV and Excel: by path, by levels, by id and parent, or as Annif's list."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TypeVar

from graphcat.files.file import Problem, Unreadable
from graphcat.files.formulas import unguard
from graphcat.files.tables import Record, column_key, named, read_grids, records_of
from graphcat.taxonomy.draft import Draft, Entry
from graphcat.taxonomy.graph import split_path

ID = ("id", "uniqueid", "categoryid", "topicid", "uri", "code", "key", "identifier", "notation")
NAME = ("name", "label", "preflabel", "categoryname", "title", "term", "category", "topic", "tag")
PARENT = ("parent", "parentid", "parents", "parentcode", "parentname", "parentcategory", "broader")
DESCRIPTION = ("description", "definition", "scopenote", "notes", "note")
SYNONYMS = ("synonyms", "altlabel", "altlabels", "aliases", "keywords")
EXAMPLES = ("examples", "example")
_PATH = ("path", "fullpath", "categorypath", "breadcrumb", "hierarchy")
_LEVEL = re.compile(
    r"(?:level|tier|lvl|l|category|cat|topic|ebene)(\d{1,9})(?:name|label)?"
    r"|(?:main|top|(?:sub)*)(?:category|topic|theme|group|class)"
)
_Item = TypeVar("_Item")


def read(draft: Draft, language: str) -> None:
    file, separator, grid = next(read_grids(draft.file))
    rows = list(_strictly(grid))
    cells = [(line, [cell.strip() for cell in row]) for line, row in rows]
    if all(re.fullmatch(r"<\S+>", row[0]) and row[1:] for _, row in cells):
        for line, row in cells:
            draft.with_id(row[0][1:-1], row[1], line)
    elif any(_is_heading(column_key(cell)) for _, row in cells[:30] for cell in row):
        read_records(
            draft, _strictly(records_of(file, iter(rows), _is_heading, separator)), language
        )
    elif all(not any(row[1:]) for _, row in cells):
        for line, row in cells:
            draft.at_path(split_path(row[0]), line)
    else:
        raise file.error(
            "no known headings. Head the columns `path`; or `id,name,parent`; "
            "or `Level 1,Level 2`.",
            cells[0][0],
        )


def _strictly(items: Iterable[_Item | Problem]) -> Iterator[_Item]:
    """A taxonomy with a row missing would mislead, so nothing is skipped."""
    for item in items:
        if isinstance(item, Problem):
            raise Unreadable(item.place, item.cause)
        yield item


def _is_heading(key: str) -> bool:
    known = key in ID + NAME + PARENT + _PATH + DESCRIPTION + SYNONYMS + EXAMPLES
    return known or bool(_LEVEL.fullmatch(key) or re.fullmatch(r"(?:label|name)[a-z]{2}", key))


def read_records(draft: Draft, records: Iterator[Record], language: str) -> None:
    if (first := next(records, None)) is None:
        return
    columns = list(first[1])
    names = (f"label{language}", f"name{language}", *NAME, "subcategory", "labelen", "nameen")
    id, name, parent, path, description, synonyms, examples = (
        next(iter(named(columns, keys)), "")
        for keys in (ID, names, PARENT, _PATH, DESCRIPTION, SYNONYMS, EXAMPLES)
    )
    levels = sorted((c for c in columns if _LEVEL.fullmatch(column_key(c))), key=_level_order)
    if not (name or path or levels):
        raise draft.file.error(f"no column of names among {', '.join(columns)}. Head one `name`.")
    route: list[str] = []
    for line, record in chain([first], records):
        row = {column: unguard(cell) for column, cell in record.items()} | {"": ""}
        entry: Entry
        if parent and name:
            if id and not row[id]:
                raise draft.file.error(f"'{row[name]}' has no {id}. Give it one.", line)
            entry = draft.with_id(row[id], row[name], line)
            if row[parent]:
                entry.references[row[parent]] = line
        elif path or (name and len(levels) < 2):
            above = [row[level] for level in levels if level != name and row[level] and not path]
            entry = draft.at_path(above + split_path(row[path or name]), line, row[id])
        else:
            route = _level_route(draft, [row[level] for level in levels], route, line)
            entry = draft.at_path(route, line, row[id])
        entry.describe(
            row[description], split_synonyms(row[synonyms]), split_examples(row[examples])
        )


def _level_order(column: str) -> tuple[int, int]:
    key = column_key(column)
    return int(re.sub(r"\D", "", key) or 0), key.count("sub")


def _level_route(draft: Draft, cells: list[str], previous: list[str], line: int) -> list[str]:
    """Blank cells on the left repeat the row above, as merged cells do."""
    while cells and not cells[-1]:
        cells.pop()
    blanks = next((i for i, cell in enumerate(cells) if cell), 0)
    if not cells or blanks > len(previous):
        raise draft.file.error("a level is missing. Fill in the columns from the left.", line)
    return previous[:blanks] + [cell for cell in cells if cell]


def split_synonyms(cell: str) -> list[str]:
    separator = next((mark for mark in "|;\n" if mark in cell), ",")
    return cell.split(separator)


def split_examples(cell: str) -> list[str]:
    """At each bar, unless a backslash comes before it."""
    return [part.replace("\\|", "|") for part in re.split(r"(?<!\\)\|", cell)]


def joined_examples(examples: Iterable[str]) -> str:
    return " | ".join(example.replace("|", "\\|") for example in examples)
