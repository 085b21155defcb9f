"""Proposals of the topics that a list lacks. The service asks no language model."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from graphcat.web.service.jobs import Job
from graphcat.web.service.routes.taxonomies import IN_TURN, Line
from graphcat.web.service.state import Served, TaxonomyName
from graphcat.workspace import Workspace
from graphcat.workspace.discovering import Discovered

router = APIRouter(prefix="/api/proposals", tags=["taxonomies"])


class Accepting(BaseModel, extra="forbid", strict=True):
    numbers: list[Annotated[int, Field(ge=1, le=1000)]] = Field(min_length=1, max_length=1000)
    name: Line | None = Field(None, description="In place of the proposed one.")
    parent: str | None = Field(None, max_length=10_000, description="Likewise. Empty for the top.")


def _discover(workspace: Workspace, limit: int | None, taxonomy: str | None) -> dict[str, int]:
    return {"proposals": len(workspace.discover(limit, taxonomy=taxonomy).proposals)}


@router.post("", status_code=202)
def discover(
    service: Served,
    limit: Annotated[int | None, Query(ge=1, le=200)] = None,
    taxonomy: TaxonomyName = None,
) -> Job:
    """Looks for the topics that the list lacks, or for a whole list where there is none."""
    service.workspace.proposals(taxonomy)  # an unknown name is answered now
    return service.jobs.start(
        "Looking for topics", partial(_discover, limit=limit, taxonomy=taxonomy)
    )


@router.get("")
def list_proposals(service: Served, taxonomy: TaxonomyName = None) -> Discovered | None:
    """What was last found."""
    return service.workspace.proposals(taxonomy)


@router.post("/accept", dependencies=IN_TURN)
def accept_proposals(service: Served, given: Accepting, taxonomy: TaxonomyName = None) -> list[str]:
    """Adds them as categories, with their examples. Gives their paths."""
    return service.workspace.accept(
        *given.numbers, name=given.name, parent=given.parent, taxonomy=taxonomy
    )
