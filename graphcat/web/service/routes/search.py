"""Searching by meaning."""

from typing import Annotated

from fastapi import APIRouter, Query

from graphcat.web.service.state import Served, TaxonomyName, Where
from graphcat.workspace.meaning import MOST, By, Hit

router = APIRouter(prefix="/api", tags=["documents"])


@router.get("/search")
def search(
    service: Served,
    where: Where,
    q: Annotated[str, Query(min_length=1, max_length=5000)],
    under: Annotated[str | None, Query(description="Only in this category's branch.")] = None,
    limit: Annotated[int, Query(ge=1, le=MOST)] = 10,
    by: By = "both",
    taxonomy: TaxonomyName = None,
) -> list[Hit]:
    """The documents that are closest in meaning. Those with all of the words are lifted."""
    return service.workspace.search(
        q, limit, under=under, where=where, by=by, embed_missing=False, taxonomy=taxonomy
    )
