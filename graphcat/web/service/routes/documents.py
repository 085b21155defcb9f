"""Adding, listing, reading and removing documents."""

import threading
from dataclasses import asdict
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from graphcat import limits
from graphcat.web.service.jobs import Job
from graphcat.web.service.state import Served
from graphcat.workspace import Workspace
from graphcat.workspace.adding import Added

router = APIRouter(prefix="/api/documents", tags=["documents"])

_FEW, _FEW_CHARACTERS = 100, 500_000  # more than this is a job
_MOST = 100_000  # documents in one request
_WRITING = threading.Lock()  # requests queue here, as waiting for the store's lease takes a second


class GivenDocument(BaseModel, extra="forbid", strict=True):
    text: str
    title: str = ""
    id: Annotated[str, Field(max_length=limits.ID_BYTES)] | int | None = Field(
        None, description="Without one, the document is known by its text."
    )
    fields: dict[str, Any] = Field({}, max_length=limits.COLUMNS, description="Its columns.")


class GivenDocuments(BaseModel, extra="forbid", strict=True):
    """An id that is stored with a quite different text needs `replace` or `edited`."""

    documents: list[GivenDocument] = Field(min_length=1, max_length=_MOST)
    replace: bool = Field(False, description="They are other documents, so corrections go.")
    edited: bool = Field(False, description="They are the same documents, so corrections stay.")


def _add(workspace: Workspace, **given: Any) -> dict[str, Any]:
    return asdict(workspace.add_documents(**given))


@router.post("", responses={202: {"model": Job}})
def add_documents(service: Served, given: GivenDocuments, response: Response) -> Added | Job:
    """Stores them, and tags them where a model is learnt. Posting the same again adds nothing.

    Many become a job, whose result is this reply. So do a few, while files are being ingested.
    """
    workspace, documents = service.workspace, given.documents
    if len(documents) <= _FEW and sum(len(d.text) for d in documents) <= _FEW_CHARACTERS:
        with _WRITING:
            if not workspace.is_ingesting():
                return workspace.add_documents(**given.model_dump())
    response.status_code = 202
    return service.jobs.start("Adding documents", partial(_add, **given.model_dump()))
