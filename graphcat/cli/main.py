"""The list of commands, and how failures end."""

import errno
import io
import os
import sys
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from graphcat import __version__
from graphcat.cli import (
    checking,
    consulting,
    db,
    discovering,
    flags,
    graph,
    inspecting,
    results,
    searching,
    serving,
    tagging,
    taxonomy,
)
from graphcat.cli.groups import with_groups
from graphcat.cli.process import tune
from graphcat.cli.terminal import say, show
from graphcat.errors import GraphcatError


def _ending_plainly(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def guarded(**given: Any) -> None:
        try:
            command(**given)
            sys.stdout.flush()
        except KeyboardInterrupt:
            say("Interrupted. What was stored is safe; run the command again to continue.")
            raise typer.Exit(130) from None
        except BrokenPipeError:  # as with `| head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (GraphcatError, OSError, MemoryError, UnicodeEncodeError) as error:
            say("Error: " + " ".join(_cause(error).split("\n")))
            raise typer.Exit(1) from None

    return guarded


def _cause(error: BaseException) -> str:
    if isinstance(error, OSError):
        if error.errno == errno.ENOSPC:
            return "The disk is full. Free some space, then run the command again."
        return f"{error.filename}: {error.strerror}." if error.filename else str(error)
    if isinstance(error, UnicodeEncodeError):
        return "An argument is not valid text. Check the terminal's encoding."
    return "Out of memory. Close other programs." if isinstance(error, MemoryError) else str(error)


def _group(help: str, *commands: Callable[..., None]) -> typer.Typer:
    # Plain help: loading rich would double the time that --help takes.
    group = typer.Typer(
        help=help,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        add_completion=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for command in commands:
        group.command(command.__name__.rstrip("_"))(_ending_plainly(with_groups(command)))
    return group


app = _group(
    "Tag documents from category names alone, and keep the result in Neo4j.\n\n"
    "Begin with: graphcat run TAXONOMY DOCUMENTS",
    *(tagging.run, tagging.ingest, tagging.remove, tagging.classify, tagging.suggest),
    inspecting.inspect,
    *(checking.explain, checking.review, checking.correct),
    *(consulting.describe, consulting.ask, discovering.discover),
    *(
        searching.search,
        results.keywords,
        results.quotes,
        results.export,
        results.evaluate,
        results.report,
        results.status,
    ),
    *(serving.serve, graph.query, graph.browse),
)
app.add_typer(
    _group(
        "Add, list, show or remove taxonomies.",
        taxonomy.add,
        taxonomy.list_,
        taxonomy.show,
        taxonomy.rename,
        taxonomy.merge,
        taxonomy.remove,
    ),
    name="taxonomy",
)
app.add_typer(
    _group(
        "Manage the local Neo4j, or clear a workspace.",
        db.start,
        db.stop,
        db.status,
        db.dump,
        db.restore,
        db.purge,
        db.clear,
    ),
    name="db",
)


def _version(wanted: bool) -> None:
    if wanted:
        show(f"graphcat {__version__}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    home: flags.Home = None,
    uri: flags.Uri = None,
    label_prefix: flags.LabelPrefix = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_version, help="Show the version.")
    ] = False,
) -> None:
    """Takes the options that may come before the command; `groups` reads them."""


def _keep_only(words: list[str]) -> None:
    """Leaves out the other commands, as building all their options takes a tenth of a second."""
    while words and words[0] in ("--home", "--uri", "--label-prefix"):
        words = words[2:]
    if named := [command for command in app.registered_commands if [command.name] == words[:1]]:
        app.registered_commands, app.registered_groups = named, []


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    tune()
    _keep_only(sys.argv[1:])
    app(prog_name="graphcat")
