"""Writes records as CSV, JSON, an Excel workbook or Parquet."""

import codecs
import csv
import json
import math
import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import date, time
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from graphcat.errors import InputError
from graphcat.files.formulas import guard
from graphcat.files.ownership import note_written

Record = Mapping[str, Any]
Target = str | Path | BinaryIO
FORMATS = ("csv", "xlsx", "parquet", "jsonl", "json")
TABULAR = ("csv", "xlsx", "parquet")  # the others nest
_SUFFIXES = {f".{format}": format for format in FORMATS} | {".ndjson": "jsonl"}


@dataclass(frozen=True)
class Question:
    """A column for a person to fill in, from a list or freely."""

    column: str
    choices: Sequence[str]
    help: str


@dataclass
class Sheet:
    """Records with the same keys. Only a workbook shows what follows `headings`."""

    name: str
    records: Iterable[Record]
    columns: Sequence[str] = ()  # for where there may be no record to take them from
    headings: Mapping[str, str] = field(default_factory=dict)  # for a grid, where they may repeat
    added: Collection[str] = ()  # graphcat's columns, among a user's
    shares: Collection[str] = ()  # columns that are shown as percentages
    notes: Sequence[str] = ()  # lines above the header
    question: Question | None = None

    def table(self) -> tuple[list[str], Iterator[Record]]:
        records = iter(self.records)
        first = next(records, None)
        return list(self.columns or first or ()), chain([first] if first else [], records)


def format_of(target: Target, given: str | None = None) -> str:
    if given in FORMATS:
        return str(given)
    if given or not isinstance(target, str | Path):
        raise InputError(f"Give one of these as the format: {', '.join(FORMATS)}.")
    if (suffix := Path(target).suffix.lower()) not in _SUFFIXES:
        raise InputError(
            f"Cannot tell a format from {target}. End it in .csv, .xlsx, .parquet or .jsonl."
        )
    return _SUFFIXES[suffix]


def write(target: Target, sheets: Iterable[Sheet], format: str, kind: str = "") -> None:
    """Only a workbook holds more than the first sheet, and is marked with its `kind`."""
    opened = replacing(Path(target)) if isinstance(target, str | Path) else nullcontext(target)
    sheets = iter(sheets)
    with opened as stream:
        if format == "xlsx":
            from graphcat.files.xlsx_writing import write_workbook

            write_workbook(stream, sheets, kind)
        elif format == "parquet":
            from graphcat.files.parquet_writing import write_parquet

            write_parquet(stream, *next(sheets).table())
        else:
            columns, records = (sheet := next(sheets)).table()
            header = [sheet.headings.get(column, column) for column in columns]
            if format == "csv":  # Excel reads it as UTF-8 only with this mark
                stream.write(codecs.BOM_UTF8)
            stream.writelines(line.encode() for line in as_lines(records, format, header))


def require_folder(path: Path) -> None:
    if not path.parent.is_dir() or path.is_dir():
        raise InputError(f"Cannot write {path}. Name a file in a folder that exists.")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the old one's place only once it is whole."""
    require_folder(path)
    if path.exists() and not path.is_file():  # a device or a pipe
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with partial.open("wb") as stream:
            if path.exists():
                partial.chmod(path.stat().st_mode)
            yield stream
        partial.replace(path)
        note_written(path)
    finally:
        partial.unlink(missing_ok=True)


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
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


def as_lines(records: Iterable[Record], format: str, columns: Sequence[str] = ()) -> Iterator[str]:
    if format == "csv":
        writer = csv.writer(_Echo())
        columns, records = Sheet("", records, columns).table()
        if columns:
            yield writer.writerow(map(guard, columns))
        for record in records:
            yield writer.writerow(
                v if type(v) in (int, float) else guard(as_text(v)) for v in record.values()
            )
    elif format == "json":
        yield "[\n" + ",\n".join(map(as_json, records)) + "\n]\n"
    elif format == "paths":
        yield from (record["path"] + "\n" for record in records)
    else:
        yield from (as_json(record) + "\n" for record in records)
