"""Whether the service is up, what the workspace holds, and how its jobs are getting on."""

from dataclasses import dataclass

from fastapi import APIRouter

from graphcat import __version__
from graphcat.records import TaxonomyRecord
from graphcat.web.service.jobs import Job
from graphcat.web.service.problems import for_clients
from graphcat.web.service.state import Served
from graphcat.workspace.outline import Outline

router = APIRouter(prefix="/api", tags=["status"])


@dataclass
class Bounds:
    value: float
    low: float
    high: float


@dataclass
class Estimated:
    answers: int
    accuracy: Bounds
    shares: dict[str, Bounds]
    more_answers: int
    unanswered: int


@dataclass
class Status:
    documents: int
    keywords: int
    language: str | None
    taxonomies: list[TaxonomyRecord]
    unfinished: list[str]
    running: str | None
    estimates: dict[str, Estimated]


@router.get("/health", openapi_extra={"security": []})
async def health() -> dict[str, str]:
    """Needs no token."""
    return {"status": "ok", "version": __version__}


@router.get("/workspace")
def outline(service: Served) -> Outline:
    """What the workspace holds. It is quick, and its `revision` says when to ask for the rest."""
    return service.workspace.outline()


@router.get("/status", response_model=Status)
def status(service: Served) -> dict[str, object]:
    """As `graphcat status` gives it. Files are named without their folders."""
    found = service.workspace.status(folders=False)
    estimates = {name: estimate.as_record() for name, estimate in found.estimates.items()}
    unfinished = list(map(for_clients, found.unfinished))
    return vars(found) | {"estimates": estimates, "unfinished": unfinished}


@router.get("/jobs")
async def list_jobs(service: Served) -> list[Job]:
    return service.jobs.all()


@router.get("/jobs/{id}")
async def read_job(service: Served, id: str) -> Job:
    return service.jobs[id]
