"""Commands with which a person checks and corrects tags."""

import shlex
import textwrap
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from graphcat.cli import flags
from graphcat.cli.groups import ColumnChoice, Listed, Opened
from graphcat.cli.terminal import end_with_skipped, in_this_workspace, say, show
from graphcat.progress import counted, some

Categories = list[str] | None


def explain(
    workspace: Opened,
    listing: Listed,
    id: Annotated[str, typer.Argument(metavar="ID")],
    taxonomy: flags.TaxonomyName = None,
    send_document_words: flags.SendWords = False,
) -> None:
    """Show why a document has its tags, or none.

    Example: graphcat explain a17
    """
    found = workspace.explain(id, taxonomy=taxonomy, send_document_words=send_document_words)
    if listing.output or listing.given not in (None, "table"):
        listing.write(workspace, [asdict(found)])
        return
    parts = sorted(found.parts.items(), key=lambda part: -part[1])
    sections = {
        "Tags": [f"{path}  {sure:.2f} ({method})" for path, sure, method in found.tags] or ["none"],
        "Decided by": [found.decided_by or ""],
        "Why": list(map(in_this_workspace, found.reasons)),
        "Path": [" > ".join(f"{name} {score:.2f}" for name, score in found.path)],
        "Runners-up": [f"{path}  {score:.2f}" for path, score in found.runners_up],
        "Its lead": [", ".join(f"{name} {value:+.1f}" for name, value in parts)],
        "Words": [", ".join(word for word, _ in found.words)],
        "Passage": [found.passage],
        "Similar": [f"{id}  {title}  ({tag})" for id, title, tag, _ in found.similar],
        "Learnt from": [some(found.pages, 5)],
    }
    show(f"{found.id}  {found.title}")
    for heading, entries in sections.items():
        lines = [line for entry in entries for line in textwrap.wrap(entry, 86)]
        for number, line in enumerate(lines):
            show(f"{'' if number else heading:<13}{line}")


def correct(
    workspace: Opened,
    columns: ColumnChoice,
    id: Annotated[str | None, typer.Argument(metavar="[ID]")] = None,
    categories: Annotated[Categories, typer.Argument(metavar="[CATEGORY...]")] = None,
    add: Annotated[bool, typer.Option("--add", help="Add these to its tags.")] = False,
    refuse: Annotated[
        bool, typer.Option("--not", help="Rule these out, with their branches.")
    ] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take back its corrections.")] = False,
    file: Annotated[
        Path | None,
        typer.Option("--file", metavar="FILE", help="Ids and labels, or a filled-in review."),
    ] = None,
    label_column: flags.LabelColumn = None,
    taxonomy: flags.TaxonomyName = None,
) -> None:
    """Replace a document's tags, add to them, or rule some out.

    The category `none` says that nothing fits.

    Example: graphcat correct a17 "Science > Space"
    """
    if add + refuse + undo > 1:
        raise typer.BadParameter("Give one of --add, --not and --undo at a time.")
    if file and not id:
        action = "add" if add else "refuse" if refuse else "undo" if undo else "replace"
        done = workspace.correct_from(
            file, action=action, label_column=label_column, columns=columns, taxonomy=taxonomy
        )
        command = workspace.classify_command(taxonomy)
        say(f"Corrected {counted(done.changed, 'document')}. `{command}` learns from them.")
        end_with_skipped(done.skipped)
    elif id and not file and bool(categories) != undo:
        given = categories or []
        record = workspace.correct(
            id,
            *([] if add or refuse else given),
            add=given * add,
            refuse=given * refuse,
            undo=undo,
            taxonomy=taxonomy,
        )
        show(f"{id}: {'; '.join(tag['path'] for tag in record['tags']) or 'no tags'}")
        command = workspace.classify_command(taxonomy)
        say(f"`{command}` {'forgets what it taught' if undo else 'learns from this'}.")
    else:
        raise typer.BadParameter("Give an id and categories, an id and --undo, or --file.")


def review(
    workspace: Opened,
    listing: Listed,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, metavar="N", help="How many.")] = 20,
    random: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Draw a fair sample, whose answers also measure."),
    ] = None,
    where: flags.Where = None,
    taxonomy: flags.TaxonomyName = None,
) -> None:
    """List the documents whose answers would help most.

    In the `correct` column write the right category, `ok`, `no` or `none`. Then give the
    file to `graphcat correct --file`.

    Example: graphcat review -o review.xlsx
    """
    rows = workspace.review(
        random or limit, random=bool(random), where=where or (), taxonomy=taxonomy
    )
    brief = (
        {"id": row["id"], "document": row["title"] or row["text"][:80]}
        | {"guess": row["guess"], "confidence": row["confidence"]}
        | {"alternatives": row["alternatives"]}
        for row in rows
    )
    if listing.output and listing.given != "table":
        workspace.write_review(
            rows,
            listing.output,
            format=listing.given,
            taxonomy=taxonomy,
            overwrite=listing.overwrite,
        )
        say(f"Wrote {listing.output}.")
    else:
        listing.write(workspace, brief if listing.format() == "table" else rows)
    if listing.output:
        words = ["--file", str(listing.output), *["--taxonomy", taxonomy or ""] * bool(taxonomy)]
        say(
            "In the column 'correct' write the right category, ok, or none where nothing fits. "
            f"Then run `graphcat correct {shlex.join(words)}`."
        )
