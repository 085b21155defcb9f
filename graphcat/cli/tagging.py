"""Commands that add documents and tag them."""

import dataclasses
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer

from graphcat.cli import flags, summaries
from graphcat.cli.consulting import tell_asked
from graphcat.cli.groups import (
    Classifying,
    ColumnChoice,
    Listed,
    NamedModel,
    Opened,
    Shaped,
    WithWorkers,
)
from graphcat.cli.results import write_export, write_tags
from graphcat.cli.terminal import end_with_skipped, safe, say
from graphcat.options import ASK_LIMIT
from graphcat.progress import counted, some

Paths = Annotated[
    list[str] | None,
    typer.Argument(metavar="[PATH...]", help="Files, folders, or - for standard input."),
]


def _paths(paths: list[str] | None, nodes: str | None) -> list[str]:
    if bool(paths) == bool(nodes):
        raise typer.BadParameter("Give either files and folders, or --nodes.")
    return paths or []


def _asking(yes: bool) -> Callable[[list[str]], bool]:
    def confirm(ids: list[str]) -> bool:
        question = f"Remove {counted(len(ids), 'document')}, with any corrections: {some(ids)}?"
        return yes or (sys.stdin.isatty() and typer.confirm(safe(question), err=True))

    return confirm


def run(
    workspace: WithWorkers,
    options: Classifying,
    columns: ColumnChoice,
    listing: Listed,
    taxonomy: Annotated[
        str, typer.Argument(metavar="TAXONOMY", help="The file of categories, or a Cypher query.")
    ],
    shape: Shaped,
    model_to_ask: NamedModel,
    documents: Paths = None,
    nodes: flags.Nodes = None,
    ask_limit: Annotated[
        int | None,
        typer.Option(
            "--ask-limit",
            "--limit",
            min=0,
            metavar="N",
            help=f"With --llm: send it at most this many documents [{ASK_LIMIT}].",
        ),
    ] = None,
    language: flags.Language = None,
    name: flags.Name = None,
    move: flags.Move = None,
    replace: flags.Replace = False,
    force: flags.Force = False,
    revert: flags.Revert = False,
    sync: flags.Sync = False,
    yes: flags.Yes = False,
    edited: flags.Edited = False,
    dry_run: flags.DryRun = False,
) -> None:
    """Tag documents with a taxonomy, and print a tree of counts.

    Example: graphcat run topics.txt documents/ -o tags.csv
    """
    documents = _paths(documents, nodes)
    if ask_limit is not None and not model_to_ask:
        raise typer.BadParameter("--ask-limit goes with --llm.")
    of_taxonomy: dict[str, Any] = {"name": name, "move": move or (), "force": force}
    of_taxonomy["revert"] = revert
    of_documents: dict[str, Any] = {
        "columns": columns,
        "edited": edited,
        "sync": sync,
        "nodes": nodes,
    }
    of_both: dict[str, Any] = {"language": language, "replace": replace}
    if dry_run:
        from graphcat.files.file import encoding_beside_documents
        from graphcat.store.statements import is_cypher

        if not is_cypher(taxonomy):
            of_taxonomy["encoding"] = encoding_beside_documents(taxonomy, columns.encoding)
            of_documents["ignore"] = [taxonomy]
        of_taxonomy["reset"] = options["reset"]
        changes = workspace.add_taxonomy(taxonomy, dry_run=True, **of_taxonomy, **of_both)
        of_documents |= {"reset": options["reset"]}
        ingested = workspace.ingest(*documents, dry_run=True, **of_documents, **of_both)
        summaries.tell_changes(changes)
        summaries.tell_ingested(ingested, dry_run=True)
        end_with_skipped(ingested.skipped)
        return
    changes, ingested, classified = workspace.run(
        taxonomy,
        *documents,
        confirm=_asking(yes),
        llm=model_to_ask,
        ask_limit=ASK_LIMIT if ask_limit is None else ask_limit,
        **of_taxonomy,
        **of_documents,
        **of_both,
        **options,
    )
    summaries.tell_changes(changes)
    summaries.tell_ingested(ingested)
    if classified.asked:
        tell_asked(classified.asked)
    is_listed = bool(listing.given or shape["original"] or shape["wide"])
    summaries.tell_classified(classified, tree=bool(listing.output) or not is_listed)
    if is_listed:
        write_export(workspace, listing, shape, changes.taxonomy.name)
    end_with_skipped(ingested.skipped)


def ingest(
    workspace: WithWorkers,
    columns: ColumnChoice,
    paths: Paths = None,
    nodes: flags.Nodes = None,
    language: flags.Language = None,
    replace: flags.Replace = False,
    sync: flags.Sync = False,
    yes: flags.Yes = False,
    edited: flags.Edited = False,
    columns_only: flags.ColumnsOnly = False,
    reset: flags.Reset = False,
    dry_run: flags.DryRun = False,
) -> None:
    """Store documents, or update them.

    Example: graphcat ingest tickets.csv --text-column Description
    """
    done = workspace.ingest(
        *_paths(paths, nodes),
        nodes=nodes,
        language=language,
        columns=dataclasses.replace(columns, only=columns_only),
        replace=replace,
        edited=edited,
        sync=sync,
        confirm=_asking(yes),
        reset=reset,
        dry_run=dry_run,
    )
    summaries.tell_ingested(done, dry_run=dry_run)
    end_with_skipped(done.skipped)


def remove(workspace: Opened, ids: Annotated[list[str], typer.Argument(metavar="ID...")]) -> None:
    """Remove documents, with their tags and corrections.

    Example: graphcat remove a17 a18
    """
    workspace.remove(*ids)
    say(f"Removed {counted(len(set(ids)), 'document')}.")


def classify(
    workspace: WithWorkers,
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
