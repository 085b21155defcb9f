"""What the commands list: nested for JSON, flat for spreadsheets."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from typing_extensions import TypedDict  # before Python 3.12, pydantic takes no other

from graphcat.corrections import USER, StoredTag
from graphcat.model_answers import METHOD_PREFIX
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
    decided_by: str | None


class CategoryReference(TypedDict):
    id: str
    path: str


class CorrectionRecord(TypedDict):
    id: str  # the document's
    about: list[CategoryReference]
    not_about: list[CategoryReference]
    only: bool  # `about` replaces the computed tags, instead of adding to them
    none: bool  # no category fits


class ModelAnswerRecord(TypedDict):
    id: str  # the document's
    model: str
    categories: list[str]  # paths; none where none fits, or where the reply was no answer
    failure: str | None  # why it was no answer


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
    is_refused: bool = False  # it has no tag, and a person has ruled categories out
    declined_by: str | None = None  # it has no tag, and this language model found that none fits

    @property
    def decided_by(self) -> str | None:
        """Who gave the first tag, or left it without: "person", "llm:NAME" or "graphcat"."""
        method = self.tags[0].method if self.tags else ""
        if method == USER or self.is_refused:
            return "person"
        if self.declined_by and self.scored:
            return METHOD_PREFIX + self.declined_by
        return method if method.startswith(METHOD_PREFIX) else "graphcat" if self.scored else None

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
        "decided_by": result.decided_by,
    }


def _ours(long: bool, deciders: bool) -> list[str]:
    return [*(_LONG if long else _WIDE), *["decided_by"] * deciders]


def flat_columns(columns: Sequence[str], *, long: bool, deciders: bool = False) -> list[str]:
    ours = _ours(long, deciders)
    return ["id", "title", *(f"column_{c}" if c in ours else c for c in columns), *ours]


def flat_rows(
    records: Iterable[DocumentRecord], columns: Sequence[str], *, long: bool, deciders: bool = False
) -> Iterator[Cells]:
    """One row a document, or with `long` one a tag. An untagged document keeps its row."""
    ours = _ours(long, deciders)
    headings = dict(
        zip(columns, flat_columns(columns, long=long, deciders=deciders)[2:], strict=False)
    )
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
