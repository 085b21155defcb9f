"""Shows how files would be read, by reading them. Nothing is stored, and no server is needed."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

from graphcat.documents import Columns
from graphcat.documents.finding import require_paths
from graphcat.documents.reading import nothing_read
from graphcat.errors import InputError
from graphcat.files.file import File
from graphcat.inspection.documents import DocumentsRead, inspect_documents
from graphcat.inspection.kinds import describe
from graphcat.inspection.verdict import plausible_readings
from graphcat.taxonomy import Taxonomy
from graphcat.taxonomy.layout import Layout
from graphcat.taxonomy.reading import read_taxonomy
from graphcat.text.language import language_code

Reading = Literal["documents", "taxonomy"]

_TAXONOMY_BYTES = 20_000_000  # a larger file that gives documents is not also tried as a taxonomy


@dataclass
class Inspection:
    """Either `documents` or `taxonomy` is set."""

    documents: DocumentsRead | None = None
    taxonomy: Taxonomy | None = None
    also: Reading | None = None  # the other reading, where that is plausible too
    kind: str = ""  # of a taxonomy's file; documents have one for each of their `parts`
    encoding: str | None = None

    def records(self) -> Iterator[dict[str, Any]]:
        """As `--format jsonl` lists it: a summary, and then the details."""
        if read := self.documents:
            counts = {"documents": read.count, "blank": read.blank, "skipped": len(read.skipped)}
            yield {"record": "summary", "read_as": "documents", "also": self.also} | counts
            yield from ({"record": "part"} | asdict(part) for part in read.parts)
            yield from ({"record": "note", "note": note} for note in read.notes)
            yield from ({"record": "skipped"} | asdict(problem) for problem in read.skipped)
            for document in read.first:
                shown = ("id", "title", "text", "fields", "file")
                yield {"record": "document"} | {name: getattr(document, name) for name in shown}
        elif tree := self.taxonomy:
            size = {"categories": len(tree), "levels": max(tree.level.values())}
            source = {"kind": self.kind, "encoding": self.encoding}
            yield {"record": "summary", "read_as": "taxonomy", "also": self.also} | size | source
            yield from ({"record": "note", "note": note} for note in tree.notes)
            for id in tree.ids:
                yield {"record": "category"} | asdict(tree[id]) | {"path": tree.path[id]}


def inspect(
    path: str | Path,
    read_as: Reading | None = None,
    *,
    columns: Columns | None = None,
    layout: Layout | None = None,
    language: str | None = None,
    limit: int = 5,
) -> Inspection:
    """How `ingest` or `add_taxonomy` would read the path. `limit` documents are kept to show."""
    if read_as not in (None, "documents", "taxonomy"):
        raise ValueError(f'read_as must be "documents" or "taxonomy", not {read_as!r}.')
    require_paths([path])
    columns, code = columns or Columns(), language_code(language or "en")

    def as_taxonomy() -> Inspection:
        file = File.at(path, columns.encoding)
        tree = read_taxonomy(file, None, code, _completed(layout or Layout(), columns))
        return Inspection(None, tree, None, *describe(file))

    if read_as == "taxonomy" or (not read_as and layout and layout != Layout()):
        return as_taxonomy()
    documents = inspect_documents(path, columns, limit)
    is_stated = read_as or set(columns.names) - {columns.id} or columns.records or columns.id_prefix
    is_large = documents.count and Path(path).is_file() and _size(path) > _TAXONOMY_BYTES
    other, fault = Inspection(), None
    if Path(path).is_file() and not (is_stated or is_large):
        try:
            other = as_taxonomy()
        except InputError as error:
            fault = error
    tree = other.taxonomy
    first, *others = plausible_readings(documents, tree) if tree else ["documents"]
    if first == "taxonomy":
        return replace(other, also="documents" if others else None)
    if not documents.count and not Path(path).is_dir() and len(documents.skipped) < 2:
        cause = str(nothing_read([path], documents.skipped))
        if fault and str(fault) != cause:
            cause = f"As documents: {cause} As a taxonomy: {fault}"
        raise InputError(cause + " To see it as a taxonomy, add --as taxonomy." * bool(others))
    return Inspection(documents, also="taxonomy" if others else None)


def _completed(layout: Layout, columns: Columns) -> Layout:
    """Documents and taxonomies share some options."""
    return replace(
        layout,
        sheet=layout.sheet or next(iter(columns.sheets), None),
        header_row=columns.header_row if layout.header_row is None else layout.header_row,
        id_column=layout.id_column or columns.id,
    )


def _size(path: str | Path) -> int:
    return Path(path).stat().st_size
