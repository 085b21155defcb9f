"""Picks the reader for a taxonomy file."""

import re
from pathlib import Path

from graphcat.files.file import File
from graphcat.files.tables import GRID_SUFFIXES
from graphcat.taxonomy import lines, nested, skos, table
from graphcat.taxonomy.draft import Draft
from graphcat.taxonomy.graph import Taxonomy


def read_taxonomy(path: str | Path, name: str | None = None, language: str = "en") -> Taxonomy:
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
    return draft.finish(name or file.stem)
