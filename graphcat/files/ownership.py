"""Tells the files that graphcat wrote, and may write again, from anyone else's.

A hash of each file is noted in the user's cache, so a file that was edited since is known too.
"""

import hashlib
import os
import re
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from graphcat.cache import cache_folder
from graphcat.digests import file_sha256

_EXPORT = {"taxonomy", "guess", "keywords"}
_REVIEW = {"guess", "tagged", "correct"}
REVIEW_COLUMNS = ("id", "title", "text", "guess", "tagged", "confidence", "alternatives", "correct")
_REPORT = re.compile(r"<title>[^<]*: graphcat report</title>")
ADDED_COLUMNS = ("tags", "confidence", "quote")  # what `export --original` adds, in this order
COUNT_COLUMNS = ("category", "documents", "share of documents")
LONG_CELL_COLUMNS = ("sheet", "cell", "text, which goes on in the cells to the right")
MARK = "graphcat"  # a workbook's custom property, which spreadsheets keep when they save it
_WRITTEN = (".csv", ".json", ".jsonl", ".ndjson", ".html", ".htm")


def is_own_table(columns: Iterable[str]) -> bool:
    names = [name.rpartition(": ")[2].removeprefix("graphcat ") for name in columns]
    runs = set(zip(names, names[1:], names[2:], strict=False))
    is_original = not runs.isdisjoint([ADDED_COLUMNS, COUNT_COLUMNS, LONG_CELL_COLUMNS])
    return is_original or set(names) >= _EXPORT or set(names) >= _REVIEW


def note_written(path: Path) -> None:
    with suppress(OSError):  # without the note, writing here again needs --overwrite
        content = file_sha256(path)
        _note(path).write_text(content)
        (_notes() / content).touch()


def note_applied(path: Path) -> None:
    """A filled-in sheet may now be replaced. A copy elsewhere may be another workspace's."""
    with suppress(OSError):
        _note(path).write_text(file_sha256(path))


def may_replace(path: Path) -> bool:
    """Whether nothing of a person's would be lost with this file."""
    if not path.is_file() or not path.stat().st_size:
        return True
    with suppress(OSError):
        content = file_sha256(path)
        if content == _written(path) or (_notes() / content).exists():
            return True
        # Files from before the first note, as an earlier version's are, can only be recognised.
        if _written(path) or path.stat().st_mtime > (_notes() / "since").stat().st_mtime:
            return False
    return _looks_computed(path)


def is_own_output(path: Path) -> bool:
    with suppress(OSError):
        written = _written(path)
        if _workbook_kind(path) and (_notes() / file_sha256(path)).exists():  # renamed, or copied
            return True
        return bool(written and written == file_sha256(path)) or _looks_computed(path)
    return False


def is_review(path: Path) -> bool:
    names = set(re.findall(r"\w+", _opening(path).partition("\n")[0]))
    return names >= _REVIEW or _workbook_kind(path) == "review"


def _workbook_kind(path: Path) -> str | None:
    if path.suffix.lower() != ".xlsx":
        return None
    damaged = (OSError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)
    with suppress(*damaged), zipfile.ZipFile(path) as book:
        properties = book.open("docProps/custom.xml").read(100_000).decode(errors="replace")
        found = re.search(rf'name="{MARK}"[^<>]*>\s*<[^<>]*>(\w+)<', properties)
        return found[1] if found else None
    return None


def _opening(path: Path) -> str:
    with path.open("rb") as stream:
        return stream.read(20_000).decode(errors="replace")


def _looks_computed(path: Path) -> bool:
    """Knows an export or a report that was written elsewhere."""
    if path.suffix.lower() not in _WRITTEN:
        return False
    opening = _opening(path)
    first = opening.removeprefix("[\n").partition("\n")[0]
    is_export = re.search(r',taxonomy,.*,guess,keywords\s*$|"taxonomy": .*"guess": ', first)
    return bool(is_export or _REPORT.search(opening[:1000]))


def _notes() -> Path:
    folder = cache_folder("written")
    with suppress(FileExistsError):
        (folder / "since").touch(exist_ok=False)
    return folder


def _note(path: Path) -> Path:
    return _notes() / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:32]


def _written(path: Path) -> str | None:
    with suppress(OSError):
        return _note(path).read_text()
    return None
