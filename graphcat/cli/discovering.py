"""`graphcat discover`"""

import shlex
import textwrap
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from graphcat.cli import flags
from graphcat.cli.groups import Listed, NamedModel, Opened
from graphcat.cli.terminal import say, show
from graphcat.progress import counted, some

if TYPE_CHECKING:
    from graphcat.discovery.proposals import Proposal


def discover(
    workspace: Opened,
    listing: Listed,
    model: NamedModel,
    limit: Annotated[
        int | None,
        typer.Option(
            "--limit", "-n", min=1, metavar="N", help="How many [5; with no taxonomy, 15]."
        ),
    ] = None,
    accept: Annotated[
        list[str] | None,
        typer.Option(
            metavar="N",
            help="Add one of the last proposals, by number or name, or `all`. Repeatable.",
        ),
    ] = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="With --accept: call it this.")
    ] = None,
    parent: Annotated[
        str | None,
        typer.Option(metavar="CATEGORY", help='With --accept: put it here. "" is the top.'),
    ] = None,
    send_document_words: flags.SendWords = False,
    taxonomy: flags.TaxonomyName = None,
) -> None:
    """Propose the topics that the taxonomy lacks, or a whole list where there is none.

    With --llm, a language model names them.

    Example: graphcat discover --limit 10
    """
    if accept:
        if limit or model or listing.output:
            raise typer.BadParameter("--accept takes the last proposals, so it finds no new ones.")
        paths = workspace.accept(*accept, name=name, parent=parent, taxonomy=taxonomy)
        command = workspace.classify_command(taxonomy)
        say(f"Added {some(paths)}, with examples. To tag again, run `{command}`.")
        return
    if name or parent is not None:
        raise typer.BadParameter("--name and --parent go with --accept.")
    found = workspace.discover(
        limit, llm=model, send_document_words=send_document_words, taxonomy=taxonomy
    )
    if listing.output or listing.format("jsonl") != "table":
        records = (
            {k: v for k, v in asdict(one).items() if k != "accepted"} for one in found.proposals
        )
        listing.write(workspace, records, "jsonl")
    else:
        for one in found.proposals:
            _show(one)
    if found.empty:
        say(f"{counted(len(found.empty), 'category')} with no document: {some(found.empty)}.")
    for one_path, other in found.alike:
        say(f"Hard to tell apart: '{one_path}' and '{other}'. Describe them, or merge them.")
    if found.proposals:
        which = f" --taxonomy {shlex.quote(taxonomy)}" if taxonomy else ""
        say(f"To add one as a category, run `graphcat discover --accept N{which}`.")
    else:
        say(f"No further topic stands out among {counted(found.sampled, 'text')}.")


def _show(one: "Proposal") -> None:
    place = f", under {one.parent}" if one.parent else ""
    now = f", now mostly {one.now_in}" if one.now_in else ""
    show(f"{one.number}. {one.name}{place}: {counted(len(one.documents), 'document')}{now}")
    for text in (", ".join(one.keywords), *(f'"{quote}"' for quote in one.quotes[:3])):
        show(textwrap.fill(text, 96, initial_indent="   ", subsequent_indent="    "))
    show()
