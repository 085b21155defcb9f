"""Counts and quotes, as JSON and as the page's Overview."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse

from graphcat.overview import Counts
from graphcat.web.service.routes.status import Estimated
from graphcat.web.service.state import Served, TaxonomyName, Where

router = APIRouter(prefix="/api", tags=["overview"])

By = Annotated[
    list[str], Query(default_factory=list, max_length=10, description="Columns to split by.")
]
_CATEGORY = "A category's id, path or name."


@dataclass
class Counted(Counts):
    estimate: Estimated | None  # type: ignore[assignment]


@dataclass
class Quoted:
    id: str
    quote: str
    confidence: float


@router.get("/counts", response_model=Counted)
def counts(service: Served, where: Where, by: By, taxonomy: TaxonomyName = None) -> object:
    """How many documents each category has. Each count has the `where` that lists them."""
    found = service.workspace.counts(by=by, where=where, taxonomy=taxonomy)
    return vars(found) | {"estimate": found.estimate and found.estimate.as_record()}


@router.get("/quotes", response_model=list[Quoted])
def quotes(
    service: Served,
    category: Annotated[str, Query(min_length=1, description=_CATEGORY)],
    where: Where,
    limit: Annotated[int, Query(ge=1, le=50)] = 5,
    taxonomy: TaxonomyName = None,
) -> object:
    """Whole, varied sentences that show a category best."""
    return service.workspace.quotes(category, limit, where=where, taxonomy=taxonomy)


@router.get("/overview", response_class=HTMLResponse)
def overview(
    service: Served,
    where: Where,
    by: By,
    under: Annotated[str | None, Query(description="Chart this category's children.")] = None,
    taxonomy: TaxonomyName = None,
) -> str:
    """The counts as a piece of HTML, for the page."""
    return service.workspace.overview(by=by, where=where, under=under, taxonomy=taxonomy)


@router.get("/overview/portrait", response_class=HTMLResponse)
def portrait(
    service: Served,
    where: Where,
    category: Annotated[str | None, Query(description=f"{_CATEGORY} Else the untagged.")] = None,
    taxonomy: TaxonomyName = None,
) -> str:
    """A category's keywords and examples as a piece of HTML, for the page."""
    return service.workspace.portrait(category, where=where, taxonomy=taxonomy)


@router.get("/report", response_class=HTMLResponse)
def report(service: Served, where: Where, by: By, taxonomy: TaxonomyName = None) -> HTMLResponse:
    """The file that `graphcat report` writes."""
    return HTMLResponse(
        service.workspace.report(by=by, where=where, taxonomy=taxonomy),
        headers={"content-disposition": 'attachment; filename="report.html"'},
    )
