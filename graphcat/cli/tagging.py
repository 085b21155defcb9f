"""Commands that add documents and tag them."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from graphcat.cli import flags, summaries
from graphcat.cli.groups import Classifying, ColumnChoice, Listed, Opened
from graphcat.cli.results import write_tags
from graphcat.cli.terminal import end_with_skipped, safe, say
from graphcat.errors import WouldLoseWork
from graphcat.progress import counted, some

Paths = Annotated[
    list[str], typer.Argument(metavar="PATH...", help="Files, folders, or - for standard input.")
]


def _asking(yes: bool) -> Callable[[list[str]], bool]:
    def confirm(corrected: list[str]) -> bool:
        question = f"These are gone, but have corrections: {some(corrected)}. Remove them?"
        return yes or (sys.stdin.isatty() and typer.confirm(safe(question), err=True))

    return confirm


def run(
    workspace: Opened,
    options: Classifying,
    columns: ColumnChoice,
    listing: Listed,
    taxonomy: Annotated[Path, typer.Argument(metavar="TAXONOMY", help="The file of categories.")],
    documents: Paths,
    long: flags.Long = False,
    language: flags.Language = None,
    name: flags.Name = None,
    move: flags.Move = None,
    replace: flags.Replace = False,
    force: flags.Force = False,
    sync: flags.Sync = False,
    yes: flags.Yes = False,
) -> None:
    """Tag documents with a taxonomy, and print a tree of counts.

    Example: graphcat run topics.txt documents/ -o tags.csv
    """
    output = listing.output
    if (
        output
        and output.exists()
        and any(Path(p).exists() and output.samefile(p) for p in (str(taxonomy), *documents))
    ):
        raise WouldLoseWork(f"{output} is an input of this run. Write to another file.")
    changes, ingested, classified = workspace.run(
        taxonomy,
        *documents,
        name=name,
        language=language,
        columns=columns,
        move=move or (),
        replace=replace,
        force=force,
        sync=sync,
        confirm=_asking(yes),
        **options,
    )
    summaries.tell_changes(changes)
    summaries.tell_ingested(ingested)
    summaries.tell_classified(classified, tree=bool(output) or not listing.given)
    if listing.given:
        write_tags(workspace, listing, workspace.export(taxonomy=changes.taxonomy.name), long=long)
    end_with_skipped(ingested.skipped)


def ingest(
    workspace: Opened,
    columns: ColumnChoice,
    paths: Paths,
    language: flags.Language = None,
    replace: flags.Replace = False,
    sync: flags.Sync = False,
    yes: flags.Yes = False,
) -> None:
    """Store documents, or update them.

    Example: graphcat ingest tickets.csv --text-column Description
    """
    done = workspace.ingest(
        *paths, language=language, columns=columns, replace=replace, sync=sync, confirm=_asking(yes)
    )
    summaries.tell_ingested(done)
    end_with_skipped(done.skipped)


def remove(workspace: Opened, ids: Annotated[list[str], typer.Argument(metavar="ID...")]) -> None:
    """Remove documents, with their tags and corrections.

    Example: graphcat remove a17 a18
    """
    workspace.remove(*ids)
    say(f"Removed {counted(len(set(ids)), 'document')}.")


def classify(
    workspace: Opened,
    options: Classifying,
    taxonomy: flags.TaxonomyName = None,
    language: flags.Language = None,
) -> None:
    """Learn from the stored documents, then tag them.

    Example: graphcat classify --min-confidence 0.8
    """
    summaries.tell_classified(workspace.classify(taxonomy, language=language, **options))


def suggest(
    workspace: Opened,
    columns: ColumnChoice,
    listing: Listed,
    paths: Annotated[list[str] | None, typer.Argument(metavar="[PATH...]")] = None,
    text: Annotated[str | None, typer.Option(help="Tag this text.")] = None,
    taxonomy: flags.TaxonomyName = None,
    long: flags.Long = False,
    send_document_words: flags.SendWords = False,
) -> None:
    """Tag files or a text without storing them.

    Example: graphcat suggest --text "The probe reached orbit."
    """
    if bool(paths) == (text is not None):
        raise typer.BadParameter("Give either paths or --text.")
    done = workspace.suggest(
        *paths or (),
        text=text,
        taxonomy=taxonomy,
        columns=columns,
        send_document_words=send_document_words,
    )
    fields = list(dict.fromkeys(name for record in done.records for name in record["fields"]))
    write_tags(workspace, listing, done.records, long=long, columns=fields)
    end_with_skipped(done.skipped)
