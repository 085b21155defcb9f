"""`graphcat taxonomy ...`"""

from enum import StrEnum
from typing import Annotated

import typer

from graphcat.cli import flags, summaries
from graphcat.cli.groups import Listed, Opened
from graphcat.cli.layout import GivenLayout
from graphcat.cli.terminal import say
from graphcat.progress import counted, some


class Shape(StrEnum):
    table = "table"
    paths = "paths"
    csv = "csv"
    jsonl = "jsonl"


def add(
    workspace: Opened,
    layout: GivenLayout,
    file: Annotated[str, typer.Argument(metavar="FILE|CYPHER")],
    name: flags.Name = None,
    language: flags.Language = None,
    encoding: flags.Encoding = None,
    move: flags.Move = None,
    replace: flags.Replace = False,
    force: flags.Force = False,
    revert: flags.Revert = False,
    reset: flags.Reset = False,
    dry_run: flags.DryRun = False,
) -> None:
    """Add a taxonomy, or update the one of the same name.

    Example: graphcat taxonomy add topics.txt --move "Bills=Billing"
    """
    summaries.tell_changes(
        workspace.add_taxonomy(
            file,
            name=name,
            language=language,
            encoding=encoding,
            layout=layout,
            move=move or (),
            replace=replace,
            force=force,
            revert=revert,
            reset=reset,
            dry_run=dry_run,
        )
    )


def list_(workspace: Opened, listing: Listed) -> None:
    """List the taxonomies.

    Example: graphcat taxonomy list
    """
    listing.write(workspace, workspace.taxonomies())


def show(
    workspace: Opened,
    name: Annotated[str | None, typer.Argument(metavar="[NAME]")] = None,
    pages: Annotated[
        bool, typer.Option("--pages", help="Name every page that each learnt from.")
    ] = False,
    format: Annotated[Shape | None, typer.Option(help="A tree of counts unless given.")] = None,
    output: flags.Output = None,
    overwrite: flags.Overwrite = False,
    taxonomy: flags.TaxonomyName = None,
) -> None:
    """Show a taxonomy as a tree of counts, as paths, or as a CSV that reads back the same.

    Example: graphcat taxonomy show --format paths
    """
    from graphcat.cli.listing import Listing
    from graphcat.files.output import TABULAR
    from graphcat.taxonomy.writing import parent_rows

    chosen = workspace.taxonomy(name or taxonomy)
    if output and not format and output.suffix.lower() == ".txt":
        format = Shape.paths
    listing = Listing(format and format.value, output, overwrite)
    if listing.given == "paths":
        listing.write(workspace, ({"path": path} for path in chosen.path.values()))
    elif listing.given in TABULAR:
        listing.write(workspace, parent_rows(chosen))
    elif output or listing.given == "jsonl":
        listing.write(workspace, workspace.categories(chosen.name))
    else:
        rows = workspace.categories(chosen.name)
        details = {row["id"]: [f'"{text}"' for text in row["examples"]] for row in rows}
        notes = {}
        for row in rows:
            if pages:
                details[row["id"]] += row["pages"] or ["no page found"]
            elif row["pages"]:
                notes[row["id"]] = f"from {some([page[:50] for page in row['pages']], 1)}"
        summaries.show_tree(chosen, {row["id"]: row["documents"] for row in rows}, notes, details)


def rename(
    workspace: Opened,
    category: Annotated[str, typer.Argument(metavar="CATEGORY")],
    name: Annotated[str, typer.Argument(metavar="NEW_NAME")],
    rematch: Annotated[
        bool, typer.Option("--rematch", help="Match by the new name too. Tags may then move.")
    ] = False,
    taxonomy: flags.TaxonomyName = None,
    dry_run: flags.DryRun = False,
) -> None:
    """Rename a category. Its old name goes on doing the matching, so no tag moves.

    Example: graphcat taxonomy rename Space Astronomy
    """
    old = workspace.taxonomy(taxonomy)
    id = old.find(category)
    done = workspace.edit(old.name, dry_run=dry_run).rename(id, name, rematch=rematch)
    say(f"{'Would rename' if dry_run else 'Renamed'} '{old.path[id]}' to '{done.path}'.")
    if not done.tags_stand:
        say(f"To tag by the new name, run `{workspace.classify_command(old.name)}`.")
    elif not rematch:
        matched = old.matching[id].name
        say(f"It is matched as '{matched}', so no tag moves. --rematch matches by the new name.")


def merge(
    workspace: Opened,
    category: Annotated[str, typer.Argument(metavar="CATEGORY")],
    into: Annotated[str, typer.Argument(metavar="INTO")],
    taxonomy: flags.TaxonomyName = None,
    dry_run: flags.DryRun = False,
) -> None:
    """Merge a category into another. Their tags and corrections unite, and no other moves.

    Example: graphcat taxonomy merge Tennis Football
    """
    done = workspace.edit(taxonomy, dry_run=dry_run).merge(category, into)
    first, *namesakes = done.merged
    carried = f", with the corrections of {counted(done.answers, 'document')}" * bool(done.answers)
    say(f"{'Would merge' if dry_run else 'Merged'} '{first}' into '{done.path}'{carried}.")
    if namesakes:
        say(f"Subcategories of the same name go together too: {some(namesakes)}.")
    say("No other tag moves.")


def remove(
    workspace: Opened,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    force: flags.Force = False,
) -> None:
    """Remove a taxonomy and its tags. The documents stay.

    Example: graphcat taxonomy remove topics
    """
    workspace.remove_taxonomy(name, force=force)
    say(f"Removed the taxonomy '{name}'.")
