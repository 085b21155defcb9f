"""Picks the reader for a taxonomy file."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from graphcat.files.file import File
from graphcat.files.tables import GRID_SUFFIXES
from graphcat.taxonomy import lines, nested, skos, table
from graphcat.taxonomy.draft import Draft
from graphcat.taxonomy.graph import Taxonomy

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


def read_taxonomy(path: str | Path, name: str | None = None, language: str = "en") -> Taxonomy:
    """The result's `notes` say how the file was read, and what was left out."""
    file = File.at(path)
    draft = Draft(file)
    if file.suffix in GRID_SUFFIXES:
        table.read(draft, language)
    elif file.suffix in skos.FORMATS:
        skos.read_rdf(draft, language)
    elif file.suffix in (".json", ".jsonld", ".yaml", ".yml"):
        nested.read(draft, language)
    elif file.suffix in (".pdf", ".docx", ".doc", ".jsonl", ".html", ".eml", ".mbox"):
        raise file.error("this is not a taxonomy format. The taxonomy comes first, then documents.")
    elif re.match(r"\s*(?:<\S+>|(?i:id|name|path))\t", text := file.text()):
        table.read(draft, language)  # what Excel saves as "Unicode text"
    else:
        lines.read(draft, text)
    return draft.finish(name or file.stem, language)
