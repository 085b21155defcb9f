"""`graphcat db ...`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from graphcat.cli.groups import Opened
from graphcat.cli.terminal import say, show
from graphcat.progress import counted, some

if TYPE_CHECKING:
    from graphcat.local_neo4j.local import Address

File = Annotated[Path, typer.Argument(metavar="FILE")]


def _show(address: "Address | None") -> None:
    if address:
        show(f"Neo4j is running at {address.uri}, with Browser at {address.browser}/browser/")
        show("`graphcat browse` gives the login.")
    else:
        show("Neo4j is not running.")


def start(workspace: Opened) -> None:
    """Start the local server, and keep it running until `db stop`.

    Example: graphcat db start
    """
    _show(workspace.db_start())


def stop(workspace: Opened) -> None:
    """Stop the local server.

    Example: graphcat db stop
    """
    say("Stopped Neo4j." if workspace.db_stop() else "Neo4j is not running.")


def status(workspace: Opened) -> None:
    """Say whether the local server runs, and where.

    Example: graphcat db status
    """
    _show(workspace.db_status())


def dump(
    workspace: Opened,
    file: File,
    force: Annotated[bool, typer.Option("--force", help="Overwrite the file.")] = False,
) -> None:
    """Write the whole database to one file.

    Example: graphcat db dump backup.dump
    """
    workspace.db_dump(file, force=force)
    say(f"Wrote {file}.")


def restore(
    workspace: Opened,
    file: File,
    force: Annotated[bool, typer.Option("--force", help="Overwrite the workspace's data.")] = False,
) -> None:
    """Load a dump into an empty workspace.

    Example: graphcat db restore backup.dump
    """
    workspace.db_restore(file, force=force)
    say(f"Restored {file}.")


def purge(workspace: Opened) -> None:
    """Rebuild the store, so that its files and logs hold nothing that was removed.

    Example: graphcat db purge
    """
    workspace.db_purge()
    say("Purged the store and its logs. Earlier dumps still hold what they held.")


def clear(
    workspace: Opened,
    yes: Annotated[
        bool, typer.Option("--yes", help="Do it. Without this, only say what would go.")
    ] = False,
) -> None:
    """Remove all that graphcat made under this prefix, and leave the rest. It works with --uri too.

    Example: graphcat db clear --yes
    """
    if not (found := workspace.db_clear(dry_run=not yes)):
        say("graphcat has stored nothing here.")
        return
    under = f" under the prefix {found.prefix}" if found.prefix else ""
    show(f"{'Removed' if yes else 'This would remove'}{under}:")
    show(f"  {counted(found.corrections, 'correction')} by people, which cannot be computed again")
    if found.model_answers:
        show(f"  {counted(found.model_answers, 'reply')} of language models")
    show(
        f"  {counted(found.documents, 'document')}, {counted(found.tags, 'tag')} and "
        f"{counted(found.keywords, 'keyword')}"
    )
    kind = "taxonomy" if len(found.taxonomies) == 1 else "taxonomies"
    names = some([f"'{name}'" for name in found.taxonomies])
    show(f"  the {kind} {names}" if names else "  no taxonomy")
    show(f"  {found.indexes} indexes and constraints")
    if not yes:
        say("Nothing was changed. Your own nodes would stay as they are. Add --yes to go ahead.")
        raise typer.Exit(1)
