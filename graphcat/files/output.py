"""Writes records as CSV or JSON Lines."""

import csv
import json
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date, time
from pathlib import Path
from typing import Any, TextIO

from graphcat.errors import InputError
from graphcat.files.formulas import guard
from graphcat.files.ownership import note_written

Record = Mapping[str, Any]
_FORMATS = {".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "json"}


def format_of(path: Path) -> str:
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"Cannot tell a format from {path}. End it in .csv or .jsonl.")
    return _FORMATS[path.suffix.lower()]


def require_folder(path: Path) -> None:
    if not path.parent.is_dir() or path.is_dir():
        raise InputError(f"Cannot write {path}. Name a file in a folder that exists.")


@contextmanager
def replacing(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """A file that takes the old one's place only once it is whole."""
    require_folder(path)
    if path.exists() and not path.is_file():  # a device or a pipe
        with path.open("w", encoding=encoding, newline="") as stream:
            yield stream
        return
    path = path.resolve()
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with partial.open("w", encoding=encoding, newline="") as stream:
            if path.exists():
                partial.chmod(path.stat().st_mode)
            yield stream
        partial.replace(path)
        note_written(path)
    finally:
        partial.unlink(missing_ok=True)


def as_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "; ".join(map(as_text, value))
    if isinstance(value, dict):
        return as_json(value)
    return (
        "" if value is None else value.isoformat() if isinstance(value, date | time) else str(value)
    )


def as_json(value: Any) -> str:
    return json.dumps(_finite(value), ensure_ascii=False, default=as_text)


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


class _Echo:
    """Lets the CSV writer return each line."""

    def write(self, line: str) -> str:
        return line


def as_lines(records: Iterable[Record], format: str) -> Iterator[str]:
    if format == "csv":
        writer = csv.writer(_Echo())
        for number, record in enumerate(records):
            if number == 0:
                yield writer.writerow(map(guard, record))
            yield writer.writerow(
                v if type(v) in (int, float) else guard(as_text(v)) for v in record.values()
            )
    elif format == "json":
        yield "[\n" + ",\n".join(map(as_json, records)) + "\n]\n"
    else:
        yield from (as_json(record) + "\n" for record in records)
