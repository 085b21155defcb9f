"""Tags as records: nested for JSON, flat for spreadsheets."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from graphcat.store.tags import Result
from graphcat.taxonomy import Taxonomy

Record = dict[str, Any]
_WIDE = ("taxonomy", "tags", "confidence", "guess", "keywords")
_LONG = ("taxonomy", "rank", "tag_id", "tag", "confidence", "guess", "keywords")


def record_of(result: Result, taxonomy: Taxonomy) -> Record:
    return {
        "id": result.id,
        "title": result.title,
        "fields": result.fields,
        "taxonomy": taxonomy.name,
        "guess": taxonomy.path[result.guess] if result.guess else None,
        "tags": [
            {"id": tag.id, "path": taxonomy.path[tag.id], "confidence": tag.confidence}
            for tag in result.tags
        ],
        "keywords": result.keywords,
    }


def flat_rows(records: Iterable[Record], columns: Sequence[str], *, long: bool) -> Iterator[Record]:
    """One row a document, or with `long` one a tag. An untagged document keeps its row."""
    ours = _LONG if long else _WIDE
    headings = {column: f"column_{column}" if column in ours else column for column in columns}
    for record in records:
        row = {"id": record["id"], "title": record["title"]}
        row |= {heading: record["fields"].get(column) for column, heading in headings.items()}
        tags = record["tags"]
        if long:
            variants = [
                {"rank": rank, "tag_id": t["id"], "tag": t["path"], "confidence": t["confidence"]}
                for rank, t in enumerate(tags, 1)
            ]
        else:
            first = tags[0]["confidence"] if tags else None
            variants = [{"tags": [tag["path"] for tag in tags], "confidence": first}]
        for variant in variants or [{}]:
            yield row | {key: (record | variant).get(key) for key in ours}
