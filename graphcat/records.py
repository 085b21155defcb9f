"""What the commands list: nested for JSON, flat for spreadsheets."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from typing_extensions import TypedDict  # before Python 3.12, pydantic takes no other

from graphcat.corrections import StoredTag
from graphcat.taxonomy import Taxonomy

Cells = dict[str, Any]  # one row of a table whose columns are the user's
_WIDE = ("taxonomy", "tags", "confidence", "guess", "keywords")
_LONG = ("taxonomy", "rank", "tag_id", "tag", "confidence", "guess", "keywords")


class TagRecord(TypedDict):
    id: str
    path: str
    confidence: float


class DocumentRecord(TypedDict):
    id: str
    title: str
    fields: Cells
    taxonomy: str
    guess: str | None
    tags: list[TagRecord]
    keywords: list[str]


class CategoryReference(TypedDict):
    id: str
    path: str


class CorrectionRecord(TypedDict):
    id: str  # the document's
    about: list[CategoryReference]
    not_about: list[CategoryReference]
    only: bool  # `about` replaces the computed tags, instead of adding to them
    none: bool  # no category fits


class KeywordRecord(TypedDict):
    id: str
    title: str
    sequence: list[str]
    others: list[str]


class ReviewRecord(TypedDict):
    id: str
    title: str
    text: str
    guess: str
    tagged: str
    confidence: float | None
    alternatives: str
    correct: str


class CategoryRecord(TypedDict):
    id: str
    name: str
    parents: tuple[str, ...]
    description: str
    synonyms: tuple[str, ...]
    examples: tuple[str, ...]
    path: str
    documents: int
    pages: list[str]


class TaxonomyRecord(TypedDict):
    name: str
    categories: int
    method: str | None
    tagged: int
    untagged: int
    unscored: int
    corrected: int
    file: str


@dataclass
class Result:
    """A document with what was decided about it, in category ids."""

    id: str
    title: str
    opening: str
    fields: Cells
    scored: bool
    guess: str | None
    tags: list[StoredTag]
    keywords: list[str]

    @property
    def confidences(self) -> dict[str, float]:
        return {tag.id: tag.confidence for tag in self.tags}

    @property
    def caption(self) -> str:
        return self.title or " ".join(self.opening.split())[:100]


def record_of(result: Result, taxonomy: Taxonomy) -> DocumentRecord:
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


def flat_columns(columns: Sequence[str], *, long: bool) -> list[str]:
    ours = _LONG if long else _WIDE
    return ["id", "title", *(f"column_{c}" if c in ours else c for c in columns), *ours]


def flat_rows(
    records: Iterable[DocumentRecord], columns: Sequence[str], *, long: bool
) -> Iterator[Cells]:
    """One row a document, or with `long` one a tag. An untagged document keeps its row."""
    ours = _LONG if long else _WIDE
    headings = dict(zip(columns, flat_columns(columns, long=long)[2:], strict=False))
    for record in records:
        row: Cells = {"id": record["id"], "title": record["title"]}
        row |= {heading: record["fields"].get(column) for column, heading in headings.items()}
        tags = record["tags"]
        variants: list[Cells]
        if long:
            variants = [
                {"rank": rank, "tag_id": t["id"], "tag": t["path"], "confidence": t["confidence"]}
                for rank, t in enumerate(tags, 1)
            ]
        else:
            first = tags[0]["confidence"] if tags else None
            variants = [{"tags": [tag["path"] for tag in tags], "confidence": first}]
        for variant in variants or [{}]:
            yield row | {key: {**record, **variant}.get(key) for key in ours}
