"""What `inspect` found, laid out for a person."""

from __future__ import annotations

import re
import shutil
import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from graphcat.cli.summaries import show_tree, size_of
from graphcat.cli.terminal import show
from graphcat.files.output import as_text
from graphcat.progress import counted

if TYPE_CHECKING:
    from graphcat.documents import Document
    from graphcat.inspection import Inspection
    from graphcat.inspection.documents import DocumentsRead, Part
    from graphcat.taxonomy import Taxonomy

_PARTS = 20  # kinds of file in a folder that are shown
_NAME = 40  # characters of a column's name
_TEXT_LINES = 3
_CATEGORIES = 60


def show_inspection(path: str, found: Inspection, limit: int | None) -> None:
    if found.taxonomy:
        _show_taxonomy(path, found, found.taxonomy, _CATEGORIES if limit is None else limit)
    elif found.documents:
        _show_documents(path, found.documents)
    if found.also:
        shown, other = (
            ("a taxonomy", "documents") if found.taxonomy else ("documents", "a taxonomy")
        )
        show()
        _wrapped(f"Shown as {shown}. It could be {other} too: to see that, add --as {found.also}.")


def _show_taxonomy(path: str, found: Inspection, taxonomy: Taxonomy, limit: int) -> None:
    show(f"{path}: a taxonomy of {size_of(taxonomy)}")
    categories = taxonomy.categories.values()
    having = {
        "an id": sum(c.id != taxonomy.path[c.id] for c in categories),
        "a description": sum(bool(c.description) for c in categories),
        "synonyms": sum(bool(c.synonyms) for c in categories),
        "examples": sum(bool(c.examples) for c in categories),
        "several parents": sum(len(c.parents) > 1 for c in categories),
    }
    levels = sorted(Counter(taxonomy.level.values()).items())
    facts = [found.kind, found.encoding]
    facts += [f"{count:,} with {what}" for what, count in having.items() if count]
    _wrapped(", ".join(filter(None, facts)))
    if levels[1:]:
        _wrapped("By level: " + ", ".join(f"{count:,}" for _, count in levels))
    # Whole levels first, so that a large tree shows its breadth.
    shown = sorted(taxonomy.ids, key=taxonomy.level.__getitem__)[:limit]
    notes = {id: _about(taxonomy, id) for id in shown}
    show()
    show_tree(taxonomy, dict.fromkeys(shown), notes)
    if rest := len(taxonomy) - len(shown):
        show(f"… and {rest:,} more. --limit {len(taxonomy)} shows all.")
    _section("Notes", taxonomy.notes)


def _about(taxonomy: Taxonomy, id: str) -> str:
    own_id = f"[{_cut(id, 24)}]" * (id != taxonomy.path[id])
    return f"{own_id} {_cut(taxonomy[id].description, 50)}".strip()


def _show_documents(path: str, read: DocumentsRead) -> None:
    counts = [counted(read.count, "document")]
    counts += [counted(read.blank, "blank row")] * bool(read.blank)
    counts += [f"{len(read.skipped):,} skipped"] * bool(read.skipped)
    show(f"{path}: {', '.join(counts)}")
    for part in read.parts[:_PARTS]:
        if read.parts[1:] or part.name != path:
            others = f" and {counted(part.files - 1, 'file')} like it" * (part.files > 1)
            show(f"\n{_inside(path, part.name)}{others}: {counted(part.documents, 'document')}")
        _show_part(part)
    if rest := read.parts[_PARTS:]:
        show(f"\n… and {counted(len(rest), 'more layout')}. --format jsonl lists all.")
    _section("Notes", (_inside(path, note) for note in read.notes))
    _section("Skipped", (_inside(path, str(problem)) for problem in read.skipped))
    if read.first:
        which = f"The first {len(read.first):,}" if len(read.first) < read.count else "Documents"
        show(f"\n{which}")
    for document in read.first:
        _show_document(document)


def _inside(path: str, line: str) -> str:
    """The first line has named the path, so the others need not."""
    return re.sub(rf"^{re.escape(str(Path(path)))}(?:: |, |[/\\])", "", line)


def _show_part(part: Part) -> None:
    header = {None: "", 0: "no header"}.get(part.header, f"header on line {part.header}")
    sheet = f"sheet '{part.sheet}'" * bool(part.sheet)
    show(", ".join(filter(None, (part.kind, part.encoding, sheet, header))))
    if part.columns:
        rows = [(_cut(c.name, _NAME), c.role, c.type, as_text(c.example)) for c in part.columns]
        show()
        _table([("Column", "Role", "Type", "Example"), *rows])


def _table(rows: Sequence[Sequence[str]]) -> None:
    from rich.cells import cell_len

    *widths, _ = (max(map(cell_len, column)) for column in zip(*rows, strict=True))
    room = max(20, _width() - sum(widths) - 2 * len(widths) - 2)
    for *cells, last in rows:
        padded = (c + " " * (w - cell_len(c)) for c, w in zip(cells, widths, strict=True))
        show("  ".join(["", *padded, _cut(last, room)]).rstrip())


def _show_document(document: Document) -> None:
    show(f"  [{_cut(document.id, 60)}] {_cut(document.title, _width() - 20)}".rstrip())
    text = " ".join(document.text[:2000].split())
    for line in textwrap.wrap(text, _width() - 6, max_lines=_TEXT_LINES, placeholder=" …"):
        show(f"      {line}")


def _section(heading: str, lines: Iterable[str]) -> None:
    for number, line in enumerate(lines):
        if not number:
            show(f"\n{heading}")
        _wrapped(line, "  - ")


def _wrapped(text: str, mark: str = "") -> None:
    lines = textwrap.TextWrapper(_width(), mark, " " * len(mark))
    lines.break_long_words = lines.break_on_hyphens = False  # so that flags can be copied
    show(lines.fill(text))


def _cut(text: str, length: int) -> str:
    text = " ".join(text[: 4 * length].split())
    return text if len(text) <= length else text[: length - 1] + "…"


def _width() -> int:
    return max(60, min(120, shutil.get_terminal_size((100, 0)).columns))
