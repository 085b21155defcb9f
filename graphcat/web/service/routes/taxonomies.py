"""Whole taxonomies: listing, storing, downloading and removing them."""

from dataclasses import dataclass
from typing import Annotated, Literal, Self
from urllib.parse import quote

from fastapi import APIRouter, Depends, HTTPException, Query, Response
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from graphcat import limits
from graphcat.files.output import as_lines
from graphcat.taxonomy.writing import parent_rows
from graphcat.web.service.state import Served, TaxonomyName

router = APIRouter(prefix="/api", tags=["taxonomies"])

Line = Annotated[str, StringConstraints(min_length=1, max_length=2 * limits.ID_BYTES)]
Named = Annotated[str, Query(max_length=200, pattern=r"^[^\x00-\x20\x7f][^\x00-\x1f\x7f]*$")]
Format = Literal[
    "txt", "md", "csv", "tsv", "json", "jsonld", "yaml", "xml", "opml", "ttl", "nt", "rdf", "owl",
    "owx", "obo",
]  # fmt: skip


def require_turn(service: Served) -> None:
    """Another change of a taxonomy is over in a moment, but tagging may take an hour."""
    running = service.workspace.outline().running
    if running and not running.startswith("`taxonomy"):
        raise HTTPException(409, "The documents are being worked on. Try again when that ends.")


IN_TURN = [Depends(require_turn)]


@dataclass
class ListedTaxonomy:
    name: str
    categories: int
    method: str | None
    tagged: int
    untagged: int
    unscored: int
    corrected: int


@dataclass
class ListedCategory:
    id: str
    name: str
    path: str
    parent: str | None  # the one on its path
    description: str
    synonyms: tuple[str, ...]


class GivenTaxonomy(BaseModel):
    """Either `paths`, or a `text` in some `format`."""

    model_config = ConfigDict(extra="forbid")

    paths: list[Line] | None = Field(None, max_length=limits.CATEGORIES)
    text: str | None = Field(None, max_length=limits.REQUEST_BYTES)
    format: Format = "txt"
    move: list[Line] = Field([], max_length=1000, description="OLD=NEW: carries corrections over.")
    replace: bool = Field(False, description="Overwrite an unrelated taxonomy of this name.")
    force: bool = Field(False, description="Go on even if corrections are dropped.")
    revert: bool = Field(False, description="Undo the edits made since the list was last given.")
    dry_run: bool = False

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if (self.paths is None) == (self.text is None):
            raise ValueError("give either paths or text")
        return self


@dataclass
class StoredTaxonomy:
    name: str
    paths: list[str]
    added: list[str]
    removed: list[str]
    changed: list[str]
    kept: list[str]  # edits that stand, though the list lacks them
    notes: list[str]  # how the text was read, and what was left out


@router.get("/taxonomies")
def list_taxonomies(service: Served) -> list[ListedTaxonomy]:
    rows = service.workspace.taxonomies()
    return [ListedTaxonomy(**{k: v for k, v in row.items() if k != "file"}) for row in rows]  # type: ignore[arg-type]


@router.put("/taxonomies", dependencies=IN_TURN)
def put_taxonomy(service: Served, taxonomy: Named, given: GivenTaxonomy) -> StoredTaxonomy:
    """Adds a taxonomy, or updates the one of this name. `POST /api/classify` then tags with it."""
    done = service.workspace.put_taxonomy(
        taxonomy, given.paths or given.text or "", **given.model_dump(exclude={"paths", "text"})
    )
    new = done.taxonomy
    paths = list(new.path.values())
    return StoredTaxonomy(
        new.name, paths, done.added, done.removed, done.changed, done.kept, new.notes
    )


@router.delete("/taxonomies", status_code=204, dependencies=IN_TURN)
def remove_taxonomy(service: Served, taxonomy: Named, force: bool = False) -> None:
    """Removes it and its tags. Without `force`, one that holds corrections is refused."""
    service.workspace.remove_taxonomy(taxonomy, force=force)


@router.get(
    "/taxonomies/download", response_class=Response, responses={200: {"content": {"text/csv": {}}}}
)
def download_taxonomy(service: Served, taxonomy: TaxonomyName = None) -> Response:
    """A CSV that reads back the same."""
    found = service.workspace.taxonomy(taxonomy)
    content = "".join(as_lines(parent_rows(found), "csv")).encode("utf-8-sig")
    saving = f"attachment; filename*=UTF-8''{quote(found.name, safe='')}.csv"
    return Response(content, media_type="text/csv", headers={"content-disposition": saving})


@router.get("/categories")
def list_categories(service: Served, taxonomy: TaxonomyName = None) -> list[ListedCategory]:
    """Parents come before their children."""
    found = service.workspace.taxonomy(taxonomy)
    return [
        ListedCategory(
            c.id, c.name, found.path[c.id], found.parent[c.id], c.description, c.synonyms
        )
        for c in map(found.__getitem__, found.ids)
    ]
