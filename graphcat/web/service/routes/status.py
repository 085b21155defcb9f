"""Whether the service is up, what the workspace holds, and how its jobs are getting on."""

from fastapi import APIRouter

from graphcat import __version__
from graphcat.web.service.jobs import Job
from graphcat.web.service.state import Served
from graphcat.workspace.outline import Outline

router = APIRouter(prefix="/api", tags=["status"])


@router.get("/health", openapi_extra={"security": []})
async def health() -> dict[str, str]:
    """Needs no token."""
    return {"status": "ok", "version": __version__}


@router.get("/workspace")
def outline(service: Served) -> Outline:
    """What the workspace holds. It is quick, and its `revision` says when to ask for the rest."""
    return service.workspace.outline()


@router.get("/jobs")
async def list_jobs(service: Served) -> list[Job]:
    return service.jobs.all()


@router.get("/jobs/{id}")
async def read_job(service: Served, id: str) -> Job:
    return service.jobs[id]
