"""Taxonomies and their categories."""

from dataclasses import dataclass

from fastapi import APIRouter

from graphcat.web.service.state import Served, TaxonomyName

router = APIRouter(prefix="/api", tags=["taxonomies"])


@dataclass
class ListedCategory:
    id: str
    name: str
    path: str
    parent: str | None  # the one on its path
    description: str
    synonyms: tuple[str, ...]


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
