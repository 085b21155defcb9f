"""Commands that ask a language model."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from graphcat.cli import flags
from graphcat.cli.groups import Listed, NamedModel, Opened
from graphcat.cli.terminal import end_with_skipped, say, show
from graphcat.errors import InputError
from graphcat.options import ASK_LIMIT
from graphcat.progress import counted

if TYPE_CHECKING:
    from graphcat.workspace.asking import Asked


def describe(
    workspace: Opened,
    model: NamedModel,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[TAXONOMY]", help="A file, if not the stored taxonomy."),
    ] = None,
    prompt: Annotated[
        bool, typer.Option("--prompt", help="Only print what to paste into a chat window.")
    ] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="A .csv or .xlsx file.")
    ] = None,
    overwrite: flags.Overwrite = False,
    taxonomy: flags.TaxonomyName = None,
) -> None:
    """Have a language model write the descriptions and examples that categories lack.

    It is sent only the taxonomy. The result is a taxonomy file, to read and edit.

    Example: graphcat describe -o described.csv --llm http://localhost:11434 --llm-model qwen3
    """
    from graphcat import LanguageModel
    from graphcat.cli.listing import Listing
    from graphcat.llm import describing
    from graphcat.taxonomy.reading import read_taxonomy
    from graphcat.taxonomy.writing import plain_rows

    if prompt and (output or model):
        raise typer.BadParameter("--prompt only prints, so it takes no --output or --llm.")
    if prompt:
        chosen = read_taxonomy(file) if file else workspace.taxonomy(taxonomy)
        show(describing.prompt(chosen))
        command = f"graphcat taxonomy add reply.md --name {shlex.quote(chosen.name)}"
        say(f"Save the reply as reply.md, and run `{command}`.")
        return
    if output and output.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"{output} would not read back as a taxonomy. End it in .csv or .xlsx.")
    listing = Listing(None if output else "csv", output, overwrite)
    listing.check(workspace, [file] if file else [])
    done = workspace.describe(model or LanguageModel.of(), file, taxonomy=taxonomy)
    if done.added or done.missing:
        say(f"Described {counted(len(done.added), 'category')}.")
    else:
        say("No category lacks a description or examples, so nothing was sent.")
    listing.write(workspace, plain_rows(done.taxonomy))
    if output and done.added:
        words = shlex.join([str(output), "--name", done.taxonomy.name])
        say(f"Read it, then use it with `graphcat taxonomy add {words}`, and classify.")
    end_with_skipped(
        [f"{path}: no reply was of use. Run again to ask again." for path in done.missing]
    )


def ask(
    workspace: Opened,
    listing: Listed,
    model: NamedModel,
    limit: Annotated[
        int,
        typer.Option(
            "--limit",
            "-n",
            min=1,
            metavar="N",
            help="Documents that the model is sent, in all runs together.",
        ),
    ] = ASK_LIMIT,
    send_document_words: flags.SendWords = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say what would be sent.")
    ] = False,
    list_answers: Annotated[bool, typer.Option("--list", help="List the stored answers.")] = False,
    drop: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Forget this model's answers.")
    ] = None,
    taxonomy: flags.TaxonomyName = None,
) -> None:
    """Have a language model answer the documents that would help most, and tag again.

    Example: graphcat ask --limit 300 --llm http://localhost:11434 --llm-model qwen3
    """
    from graphcat import LanguageModel

    if list_answers + (drop is not None) + dry_run > 1:
        raise typer.BadParameter("Give one of --list, --drop and --dry-run at a time.")
    if listing.output and not list_answers:
        raise typer.BadParameter("--output goes with --list.")
    if list_answers:
        listing.write(workspace, workspace.model_answers(taxonomy))
    elif drop is not None:
        count = workspace.drop_model_answers(drop, taxonomy=taxonomy)
        say(f"Dropped {counted(count, 'reply')} of {drop}.")
    else:
        chosen = model or LanguageModel.of()
        done = workspace.ask(
            chosen,
            limit,
            send_document_words=send_document_words,
            taxonomy=taxonomy,
            dry_run=dry_run,
        )
        if done.planned and dry_run:
            say("This was a dry run, so nothing was sent.")
        else:
            tell_asked(done)


def tell_asked(done: "Asked") -> None:
    from graphcat.llm.chat import causes
    from graphcat.workspace.asking import TRIAL

    if done.sent:
        unusable = f" Replies that were no answer: {causes(done.failures)}." * bool(done.failures)
        say(f"Asked about {counted(done.sent, 'document')}.{unusable}")
    elif not done.is_hopeless and (done.planned or not done.left):
        say("Sent nothing, as every document has been asked about or answered, or says nothing.")
    elif not done.is_hopeless:
        say(
            f"Sent nothing, as the model has seen {counted(done.before, 'document')} already. "
            "To ask about more, raise the limit."
        )
    if not (found := done.judgement):
        return
    people = f", and agreed with people on {found.agreed:,} of {found.by_people:,}" * bool(
        found.by_people
    )
    say(
        f"Against the tags that are known, {found.model} scores {found.reliability:.2f}, where "
        f"luck is 0 and faultless is 1{people}."
    )
    if found.answers < TRIAL:
        say(f"That is little more than a guess, after only {counted(found.answers, 'answer')}.")
    if done.is_hopeless and done.sent < done.planned:
        say("That is near luck, so it is asked no more.")
    if found.is_refused:
        say(
            "It is too weak to help, so its answers are kept but not used. If they look right in "
            "`graphcat ask --list`, answer some of those documents yourself: that counts for more."
        )
