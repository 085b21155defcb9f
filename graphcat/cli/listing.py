"""Records on standard output, or in a file."""

import io
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from graphcat.cli.terminal import safe, say, without_controls
from graphcat.errors import InputError
from graphcat.files.output import Record, Sheet, as_lines, as_text, format_of, replacing, write

if TYPE_CHECKING:
    from graphcat import Workspace

_TABLE_ROWS = 2000  # laying out more is slow, and nobody reads them on a terminal
_CELL = 300


class Listing:
    def __init__(self, format: str | None, output: Path | None, overwrite: bool) -> None:
        self.output, self.overwrite = output, overwrite
        if format and output and output.suffix.lower() in (".xlsx", ".parquet"):
            raise InputError(f"{output} cannot hold --format {format}. Leave out one of the two.")
        self.given = format or (format_of(output) if output else None)

    def check(self, workspace: "Workspace", inputs: Sequence[str | Path] = ()) -> None:
        if self.output:
            workspace.check_output(self.output, inputs, overwrite=self.overwrite)

    def format(self, piped: str = "csv") -> str:
        return self.given or ("table" if sys.stdout.isatty() else piped)

    def write(self, workspace: "Workspace", records: Iterable[Record], piped: str = "csv") -> None:
        format = self.format(piped)
        if not self.output:
            if format == "csv" and isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(newline="")
            _write(sys.stdout, records, format)
            return
        self.check(workspace)
        if format == "table":
            print_table(records, text := io.StringIO())
            with replacing(self.output) as stream:
                stream.write(text.getvalue().encode())
        else:
            write(self.output, [Sheet(self.output.stem, records)], format)
        say(f"Wrote {self.output}.")


def _write(stream: TextIO, records: Iterable[Record], format: str) -> None:
    if format == "table":
        print_table(records, stream)
        return
    lines = as_lines(records, format)
    stream.writelines(map(without_controls, lines) if stream.isatty() else lines)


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
