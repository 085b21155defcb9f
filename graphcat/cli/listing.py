"""Records as a table, CSV or JSON Lines, on standard output or in a file."""

import io
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from graphcat.cli.terminal import safe, say
from graphcat.errors import WouldLoseWork
from graphcat.files.output import (
    Record,
    as_text,
    format_of,
    replacing,
    require_folder,
    write_records,
)

if TYPE_CHECKING:
    from graphcat import Workspace

_TABLE_ROWS = 2000  # laying out more is slow, and nobody reads them on a terminal
_CELL = 300


def protect_inputs(workspace: "Workspace", output: Path | None) -> None:
    if output and output.exists() and workspace.has_ingested(output):
        raise WouldLoseWork(f"{output} is one of this workspace's input files. Write to another.")


class Listing:
    def __init__(self, format: str | None, output: Path | None) -> None:
        self.output = output
        self.given = format or (format_of(output) if output else None)
        if output:
            require_folder(output)

    def format(self, piped: str = "csv") -> str:
        return self.given or ("table" if sys.stdout.isatty() else piped)

    def write(self, workspace: "Workspace", records: Iterable[Record], piped: str = "csv") -> None:
        format = self.format(piped)
        if not self.output:
            if format == "csv" and isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(newline="")
            _write(sys.stdout, records, format)
            return
        protect_inputs(workspace, self.output)
        # Excel reads a CSV as UTF-8 only if it starts with a byte-order mark.
        with replacing(self.output, "utf-8-sig" if format == "csv" else "utf-8") as stream:
            _write(stream, records, format)
        say(f"Wrote {self.output}.")


def _write(stream: TextIO, records: Iterable[Record], format: str) -> None:
    if format == "table":
        print_table(records, stream)
    elif format == "paths":
        stream.writelines(record["path"] + "\n" for record in records)
    else:
        write_records(stream, records, format)


def print_table(records: Iterable[Record], stream: TextIO | None = None) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    stream = stream or sys.stdout
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for number, record in enumerate(records):
        if number == 0:
            for name, value in record.items():
                numeric = type(value) in (int, float)
                table.add_column(
                    Text(safe(name)), justify="right" if numeric else "left", overflow="fold"
                )
        if number == _TABLE_ROWS and stream.isatty():
            table.caption = f"The first {_TABLE_ROWS:,} rows. For all, add -o FILE or --format csv."
            break
        table.add_row(*(Text(_cell(value)) for value in record.values()))
    if table.row_count:
        Console(file=stream, width=None if stream.isatty() else 250).print(table)
    else:
        say("No rows.")


def _cell(value: Any) -> str:
    text = f"{value:.3f}" if isinstance(value, float) else safe(as_text(value))
    return text if len(text) <= _CELL else text[:_CELL] + "…"
