"""Tagging the stored documents."""

from functools import partial

from fastapi import APIRouter

from graphcat.web.service.jobs import Job
from graphcat.web.service.state import Served, TaxonomyName
from graphcat.workspace import Workspace

router = APIRouter(prefix="/api", tags=["tagging"])


def _classify(workspace: Workspace, taxonomy: str) -> dict[str, int]:
    done = workspace.classify(taxonomy)
    return {"documents": done.documents, "scored": done.scored, "untagged": done.untagged}


@router.post("/classify", status_code=202)
def classify(service: Served, taxonomy: TaxonomyName = None) -> Job:
    name = service.workspace.taxonomy(taxonomy).name
    return service.jobs.start("Tagging", partial(_classify, taxonomy=name))
