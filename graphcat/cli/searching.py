"""`graphcat search`"""

from enum import StrEnum
from typing import Annotated

import typer

from graphcat.cli import flags
from graphcat.cli.groups import Listed, Opened


class By(StrEnum):
    both = "both"
    meaning = "meaning"
    words = "words"


def search(
    workspace: Opened,
    listing: Listed,
    text: Annotated[list[str], typer.Argument(metavar="TEXT")],
    under: Annotated[
        str | None, typer.Option(metavar="CATEGORY", help="Only in this branch.")
    ] = None,
    where: flags.Where = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, metavar="N", help="How many.")] = 10,
    by: Annotated[By, typer.Option(help="What counts.")] = By.both,
    taxonomy: flags.TaxonomyName = None,
) -> None:
    """Find documents by their meaning and their words.

    Example: graphcat search "timepiece for wife" --under Watches --where "price<50"
    """
    hits = workspace.search(
        " ".join(text), limit, under=under, where=where or (), by=by.value, taxonomy=taxonomy
    )
    format = listing.format("jsonl")
    if format in ("jsonl", "json"):
        listing.write(workspace, hits, "jsonl")
        return
    rows = [{**hit, "tags": [tag["path"] for tag in hit["tags"]]} for hit in hits]
    brief = (
        {
            "id": row["id"],
            "score": row["score"],
            "document": hit["title"] or hit["text"][:120],
            "tags": row["tags"],
        }
        for row, hit in zip(rows, hits, strict=True)
    )
    listing.write(workspace, brief if format == "table" else rows)
