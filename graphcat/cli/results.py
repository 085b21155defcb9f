"""Commands that give tags, keywords and measures."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from graphcat.cli import flags, summaries
from graphcat.cli.groups import (
    ColumnChoice,
    Listed,
    Opened,
    Shaped,
    Variant,
    WithWorkers,
    stop_words_in,
)
from graphcat.cli.terminal import end_with_skipped, in_this_workspace, say, show
from graphcat.errors import InputError
from graphcat.progress import counted

if TYPE_CHECKING:
    from graphcat import Workspace
    from graphcat.cli.listing import Listing
    from graphcat.evaluation.measures import Evaluation
    from graphcat.records import DocumentRecord


def write_tags(
    workspace: "Workspace",
    listing: "Listing",
    records: Iterable["DocumentRecord"],
    *,
    long: bool,
    columns: list[str] | None = None,
    deciders: bool = False,
) -> None:
    from graphcat.files.output import TABULAR
    from graphcat.records import flat_rows

    format = listing.format("jsonl")
    shown: Iterable[Mapping[str, Any]] = records
    if format == "table":
        hidden = {"taxonomy", "tag_id", *(["keywords"] if columns is not None else [])}
        rows = flat_rows(records, [], long=long, deciders=deciders)
        shown = ({key: value for key, value in row.items() if key not in hidden} for row in rows)
    elif format in TABULAR or long:
        shown = flat_rows(
            records,
            workspace.columns() if columns is None else columns,
            long=long,
            deciders=deciders,
        )
    listing.write(workspace, shown, "jsonl")


def write_export(
    workspace: "Workspace",
    listing: "Listing",
    shape: dict[str, bool],
    taxonomy: str | None,
    where: Sequence[str] = (),
) -> None:
    which: dict[str, Any] = {"where": where, "taxonomy": taxonomy}
    options: dict[str, Any] = which | shape
    if listing.output and listing.given != "table":
        workspace.write_export(
            listing.output, format=listing.given, overwrite=listing.overwrite, **options
        )
        say(f"Wrote {listing.output}.")
    elif shape["original"] or shape["wide"]:
        listing.write(workspace, workspace.export_rows(**options))
    else:
        records, deciders = workspace.export(**which), bool(workspace.model_answers(taxonomy))
        write_tags(workspace, listing, records, long=shape["long"], deciders=deciders)


def export(
    workspace: Opened,
    listing: Listed,
    shape: Shaped,
    where: flags.Where = None,
    taxonomy: flags.TaxonomyName = None,
) -> None:
    """List every document with its tags.

    Example: graphcat export -o tagged.xlsx --original --where "year>=2024"
    """
    write_export(workspace, listing, shape, taxonomy, where or ())


def keywords(
    workspace: WithWorkers,
    variant: Variant,
    listing: Listed,
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID...]")] = None,
    stop_words: flags.StopWords = None,
) -> None:
    """List documents' keyword sequences, and their other keywords.

    Example: graphcat keywords a17
    """
    listing.write(
        workspace,
        workspace.keywords(*ids or (), options=variant, stop_words=stop_words_in(stop_words)),
    )


def quotes(
    workspace: Opened,
    listing: Listed,
    category: Annotated[str, typer.Argument(metavar="CATEGORY")],
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, metavar="N", help="How many.")] = 5,
    taxonomy: flags.TaxonomyName = None,
) -> None:
    """List whole, varied sentences that show a category best.

    Example: graphcat quotes Space
    """
    found = workspace.quotes(category, limit, taxonomy=taxonomy)
    listing.write(workspace, found)
    if not found and listing.format() != "table":
        say("No document with that tag has a sentence to quote.")


def evaluate(
    workspace: Opened,
    columns: ColumnChoice,
    listing: Listed,
    gold: Annotated[
        Path | None, typer.Argument(metavar="[GOLD]", help="Ids and their true labels.")
    ] = None,
    label_column: flags.LabelColumn = None,
    where: flags.Where = None,
    taxonomy: flags.TaxonomyName = None,
) -> None:
    """Measure the tags against gold labels, or else by the answers to `review --random`.

    Example: graphcat evaluate gold.csv
    """
    if not gold and not label_column:
        _list_estimate(workspace, listing, where, taxonomy)
        return
    found = workspace.evaluate(
        gold, label_column=label_column, columns=columns, where=where or (), taxonomy=taxonomy
    )
    if listing.given in ("jsonl", "json"):
        listing.write(workspace, [asdict(found)])
    elif listing.given == "csv" or listing.output:
        listing.write(workspace, _measures(found) + _by_category(found))
    else:
        _show_evaluation(found)
    end_with_skipped(found.skipped)


def _list_estimate(
    workspace: "Workspace", listing: "Listing", where: list[str] | None, taxonomy: str | None
) -> None:
    if where:
        raise typer.BadParameter("--where needs gold labels here. `report` takes it without.")
    found = workspace.estimate(taxonomy)
    if not found:
        raise InputError(
            "The counts are unchecked. Answer `graphcat review --random 100`, or give a file of "
            "gold labels, or a stored column with --label-column."
        )
    if listing.given in ("jsonl", "json"):
        listing.write(workspace, [found.as_record()])
    elif listing.given == "csv" or listing.output:
        rows = {"accuracy": found.accuracy} | {f"share of {p}": s for p, s in found.shares.items()}
        listing.write(workspace, ({"measure": name} | row._asdict() for name, row in rows.items()))
    else:
        summaries.show_shares(found, limit=None)
        show(summaries.checked_or_not(found))


def _measures(found: "Evaluation") -> list[dict[str, Any]]:
    levels = {f"level {level}": scores for level, scores in found.by_level.items()}
    groups = {"micro": found.micro, "macro": found.macro} | levels
    return [{"scope": scope} | asdict(scores) for scope, scores in groups.items()]


def _by_category(found: "Evaluation") -> list[dict[str, Any]]:
    return [{"scope": path} | asdict(scores) for path, scores in found.by_category.items()]


def _show_evaluation(found: "Evaluation") -> None:
    from graphcat.cli.listing import print_table

    confusions = [
        {"gold": gold, "guess": guess, "documents": n} for gold, guess, n in found.confusions
    ]
    for rows in filter(None, (_by_category(found), confusions, _measures(found))):
        print_table(rows)
        show()
    show(f"Top-1 accuracy: {found.accuracy:.3f} on {counted(found.documents, 'document')}")
    show(
        f"Untagged: {found.untagged:,}. Left out: {found.corrected:,} corrected, "
        f"{found.unlabelled:,} without a label."
    )


def report(
    workspace: Opened,
    columns: ColumnChoice,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The page.")
    ] = Path("report.html"),
    gold: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Add measures against these labels.")
    ] = None,
    label_column: flags.LabelColumn = None,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Split by its months or values. Repeatable."),
    ] = None,
    where: flags.Where = None,
    taxonomy: flags.TaxonomyName = None,
    overwrite: flags.Overwrite = False,
) -> None:
    """Write one self-contained HTML page about the tags.

    Example: graphcat report --by date --by region -o report.html
    """
    from graphcat.files.output import replacing

    workspace.check_output(output, [gold], overwrite=overwrite)
    found = None
    if gold or label_column:
        found = workspace.evaluate(
            gold, label_column=label_column, columns=columns, where=where or (), taxonomy=taxonomy
        )
    page = workspace.report(evaluation=found, by=by, where=where or (), taxonomy=taxonomy)
    with replacing(output) as stream:
        stream.write(page.encode())
    say(f"Wrote {output}.")
    end_with_skipped(found.skipped if found else ())


def status(workspace: Opened, listing: Listed) -> None:
    """Show counts, and any unfinished work.

    Example: graphcat status
    """
    found = workspace.status()
    if listing.given in ("jsonl", "json"):
        estimates = {name: estimate.as_record() for name, estimate in found.estimates.items()}
        listing.write(workspace, [asdict(found) | {"estimates": estimates}])
        return
    if listing.given == "csv" or listing.output:
        listing.write(workspace, found.taxonomies)
        return
    language = f", language {found.language}" if found.language else ""
    show(f"{counted(found.documents, 'document')}, {counted(found.keywords, 'keyword')}{language}")
    if found.label_prefix:
        show(f"Labels and relationship types start with {found.label_prefix}")
    elif found.label_prefix is None:
        show("\n".join(["graphcat has stored nothing here.", *found.unfinished]))
        return
    for row in found.taxonomies:
        counts = (
            f"{row['tagged']:,} tagged, {row['untagged']:,} untagged, "
            f"{row['unscored']:,} unscored, {row['corrected']:,} corrected"
        )
        method = f" ({row['method']})" if row["method"] else ""
        show(
            f"Taxonomy '{row['name']}': {counted(row['categories'], 'category')}; {counts}{method}"
        )
        if estimate := found.estimates.get(row["name"]):
            summaries.show_shares(estimate, limit=12)
        if row["tagged"]:
            show(summaries.checked_or_not(estimate, row["name"] * (len(found.taxonomies) > 1)))
    if found.running:
        show(f"Running: {found.running}")
    for line in found.unfinished:
        show(f"Unfinished: {in_this_workspace(line)}")
