"""Commands that go to the graph itself."""

import json
import webbrowser
from typing import Annotated, Any

import typer

from graphcat.cli import flags
from graphcat.cli.groups import Listed, Opened
from graphcat.cli.terminal import say, show


def query(
    workspace: Opened,
    listing: Listed,
    text: Annotated[str | None, typer.Argument(metavar="[NAME|CYPHER]")] = None,
    param: Annotated[
        list[str] | None, typer.Option("--param", "-p", metavar="KEY=VALUE", help="Repeatable.")
    ] = None,
    write: Annotated[
        bool, typer.Option("--write", help="Allow the query to change the graph.")
    ] = False,
    show_cypher: Annotated[
        bool, typer.Option("--show", help="Print a ready query's Cypher, for Browser.")
    ] = False,
    taxonomy: flags.TaxonomyName = None,
) -> None:
    """Run a ready query or free Cypher. Alone, list the ready ones.

    Example: graphcat query documents_under --param category=Science
    """
    from graphcat.store.statements import ready_queries

    ready = ready_queries()
    if text is None:
        rows = [
            {"name": q.name, "gives": q.purpose, "parameters": list(q.parameters)}
            for q in ready.values()
        ]
        listing.write(workspace, rows, "table")
        return
    if show_cypher:
        show(workspace.query_text(text).rstrip())
        return
    if any("=" not in pair for pair in param or ()):
        raise typer.BadParameter("--param takes KEY=VALUE.")
    read = str if text.replace("-", "_") in ready else _value
    parameters = {key: read(value) for key, value in (pair.split("=", 1) for pair in param or ())}
    rows = workspace.query(text, parameters, write=write, taxonomy=taxonomy)
    listing.write(workspace, rows)
    if not rows:
        say("Done." if write else "No rows.")


def _value(text: str) -> Any:
    """JSON where it is that, so 5 is a number and '"5"' a text; else the text itself."""
    try:
        return json.loads(text)
    except ValueError:
        return text


def browse(
    workspace: Opened,
    target: Annotated[str | None, typer.Argument(metavar="[CATEGORY|ID]")] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the link.")] = False,
    taxonomy: flags.TaxonomyName = None,
) -> None:
    """Open Neo4j Browser on the taxonomy, a category or a document.

    Example: graphcat browse Space
    """
    login = workspace.browse(target, taxonomy=taxonomy)
    show(login.link)
    password = f"the password {login.password}" if login.password else "your password"
    say(f"Log in as {login.user} with {password}, then press the blue Run button.")
    if not no_open:
        webbrowser.open(login.link)
