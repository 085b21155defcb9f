"""`graphcat inspect`"""

import sys
from enum import StrEnum
from inspect import Signature, signature
from typing import TYPE_CHECKING, Annotated, Any, cast, get_args

import typer

from graphcat.cli import flags
from graphcat.cli.groups import ColumnChoice
from graphcat.cli.layout import GivenLayout
from graphcat.cli.terminal import without_controls

if TYPE_CHECKING:
    from graphcat import Layout

_DOCUMENTS = 5


class Reading(StrEnum):
    documents = "documents"
    taxonomy = "taxonomy"


class Shape(StrEnum):
    table = "table"
    jsonl = "jsonl"


def _own_layout(**given: Any) -> "Layout":
    """The options of `taxonomy add`, less those that documents have too."""
    return _layout(**given)


_layout, _columns = (get_args(group)[1] for group in (GivenLayout, ColumnChoice))
vars(_own_layout)["__signature__"] = Signature(
    [
        p
        for name, p in signature(_layout).parameters.items()
        if name not in signature(_columns).parameters
    ]
)


def inspect(
    layout: Annotated["Layout", _own_layout],
    columns: ColumnChoice,
    path: Annotated[
        str, typer.Argument(metavar="PATH", help="A file, a folder, or - for standard input.")
    ],
    read_as: Annotated[
        Reading | None, typer.Option("--as", help="What it holds [worked out].", show_default=False)
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="Show this many documents [5] or categories [60]."),
    ] = None,
    language: Annotated[
        flags.Text, typer.Option(metavar="CODE", help="Of a taxonomy's labels [en].")
    ] = None,
    format: Annotated[Shape, typer.Option(help="For a person, or for a program.")] = Shape.table,
) -> None:
    """Show how a file would be read, and store nothing.

    Example: graphcat inspect tickets.csv
    """
    from graphcat import inspection
    from graphcat.cli.preview import show_inspection
    from graphcat.files.output import as_lines

    found = inspection.inspect(
        path,
        cast("inspection.Reading | None", read_as),
        columns=columns,
        layout=layout,
        language=language,
        limit=_DOCUMENTS if limit is None else limit,
    )
    if format == Shape.jsonl:
        lines = as_lines(found.records(), "jsonl")
        sys.stdout.writelines(map(without_controls, lines) if sys.stdout.isatty() else lines)
    else:
        show_inspection(path, found, limit)
    if found.documents and found.documents.skipped:
        sys.stdout.flush()
        raise typer.Exit(3)
