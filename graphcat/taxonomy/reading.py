"""Picks the reader for a taxonomy file."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from graphcat import limits
from graphcat.errors import InputError
from graphcat.files import sheets
from graphcat.files.file import File
from graphcat.files.tables import GRID_SUFFIXES
from graphcat.taxonomy import grids, lines, markdown_table, nested, obo, rdf, serialised, xml_trees
from graphcat.taxonomy.draft import Draft
from graphcat.taxonomy.graph import Taxonomy
from graphcat.taxonomy.layout import Layout
from graphcat.taxonomy.markers import has_marker

_XML = re.compile(rb"<\?xml")

TaxonomyLike = Taxonomy | str | os.PathLike[str] | Mapping[str, Any] | Iterable[Any]


def as_taxonomy(given: TaxonomyLike, language: str = "en") -> Taxonomy:
    """From a file, a list of paths such as "Science > Space", or a nested dictionary."""
    if isinstance(given, Taxonomy):
        return given
    if isinstance(given, str | os.PathLike):
        return read_taxonomy(Path(given), language=language)
    if not isinstance(given, Iterable):
        raise TypeError(f"The taxonomy must be a file, a list or a dictionary, not {given!r}.")
    draft = Draft(File(Path("topics"), "The taxonomy"))
    try:
        data = json.loads(json.dumps(given, default=list))  # tuples, sets and arrays become lists
    except (TypeError, ValueError, RecursionError) as error:
        raise TypeError(
            f"The taxonomy must hold only names, lists and dictionaries: {error}"
        ) from error
    nested.read_nested(draft, data, language)
    return draft.finish("topics", language)


def read_text(
    text: str, format: str = "txt", language: str = "en", layout: Layout | None = None
) -> Taxonomy:
    """Reads the text as a file whose name ends in `format` would be read."""
    if not re.fullmatch(r"[a-z0-9]{1,10}", format):
        raise InputError(f"'{format}' is no format. Give a file's ending, such as txt or csv.")
    with TemporaryDirectory() as folder:
        path = Path(folder, f"topics.{format}")
        path.write_text(text, "utf-8", errors="ignore")
        return read_taxonomy(File(path, "The list", "utf-8"), "topics", language, layout)


def read_taxonomy(
    path: str | Path | File,
    name: str | None = None,
    language: str = "en",
    layout: Layout | None = None,
) -> Taxonomy:
    """The result's `notes` say how the file was read, and what was left out."""
    file = File.at(path)
    draft = Draft(file, layout)
    if draft.layout.sheet and file.suffix not in sheets.SUFFIXES:
        raise file.error("this is no workbook. Leave out --sheet.")
    if file.suffix in GRID_SUFFIXES:
        grids.read(draft, language)
    elif file.suffix in (".json", ".jsonld", ".yaml", ".yml"):
        serialised.read(draft, language)
    elif file.suffix in (".ttl", ".n3", ".nt"):
        rdf.read(draft, file.text(), file.suffix[1:], language)
    elif file.suffix in (".pdf", ".docx", ".doc", ".jsonl", ".html", ".eml", ".mbox"):
        raise file.error("this is not a taxonomy format. The taxonomy comes first, then documents.")
    elif _XML.match(file.data(limits.TEXT_BYTES)):  # it may declare its encoding
        xml_trees.read(draft, language)
    else:
        _read_by_content(draft, file.text(), language)
    if draft.layout.names_columns and not draft.is_table:
        raise file.error("this is no table with headings. Leave out the flags that name columns.")
    return draft.finish(name or file.stem, language)


def _read_by_content(draft: Draft, text: str, language: str) -> None:
    opening, suffix = text[:5000].lstrip(), draft.file.suffix
    if re.search(r"(?im)^@?(?:prefix +\S*:|base) +<", opening):
        rdf.read(draft, text, "ttl", language)
    elif suffix in (".xml", ".rdf", ".owl", ".owx") or (opening.startswith("<") and "</" in text):
        xml_trees.read(draft, language)
    elif suffix == ".obo" or re.search(r"(?m)^\[Term\] *\nid:", opening):
        obo.read(draft, text, language)
    elif rows := markdown_table.rows(draft, text):
        grids.read_rows(draft, rows, "", language, rows[0][0])
    elif draft.layout.names_columns or _is_delimited(opening):
        grids.read(draft, language)
    else:
        lines.read(draft, lines.numbered_lines(draft, text))


def _is_delimited(opening: str) -> bool:
    """Whether the text is a table, and not an outline with a tab after each number or bullet."""
    rows = [row for row in opening.split("\n") if row.strip() and not row.startswith(("#", "```"))]
    if not rows or 2 * sum(has_marker(row) and row.strip().count("\t") < 2 for row in rows) >= len(
        rows
    ):
        return False
    divided = [bool(re.search(r"\S *\t+ *\S", re.sub(r"^\s*[o§]\t", "", row))) for row in rows]
    if 2 * sum(divided) > len(rows) or (
        any(divided[:3]) and sum("\t" in r for r in rows) > 0.8 * len(rows)
    ):
        return True
    # A comma in a name has a space after it.
    return any(
        sum(bool(re.search(mark, row)) for row in rows) > max(1, 0.9 * len(rows))
        for mark in (r";(?! )", r",(?! )")
    )
