"""What people say about documents, and learning from it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Query, Request
from pydantic import BaseModel, ConfigDict, Field

from graphcat import limits
from graphcat.errors import InputError
from graphcat.records import CorrectionRecord, DocumentRecord
from graphcat.web.service.jobs import Job
from graphcat.web.service.learner import Learner
from graphcat.web.service.state import Served, TaxonomyName

MOST_DOCUMENTS = 10_000  # that one request corrects, as they share one transaction
_MOST_DECISIONS = 200_000  # documents times categories


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    with closing(Learner(app.state.service)) as app.state.learner:
        yield


async def _learner(request: Request) -> Learner:
    learner: Learner = request.app.state.learner
    return learner


router = APIRouter(prefix="/api", tags=["corrections"], lifespan=_lifespan)

Learning = Annotated[Learner, Depends(_learner)]
DocumentId = Annotated[str, Field(min_length=1, max_length=limits.ID_BYTES)]
Categories = Annotated[
    list[Annotated[str, Field(min_length=1, max_length=limits.NESTING * limits.NAME_CHARACTERS)]],
    Field(max_length=limits.CATEGORIES),
]


class Corrections(BaseModel):
    """Categories are given by id, path or name. With `undo`, the rest is applied after it."""

    model_config = ConfigDict(extra="forbid", strict=True)

    ids: list[DocumentId] = Field(min_length=1, max_length=MOST_DOCUMENTS)
    replace: Categories = Field([], description="These become the only tags.")
    add: Categories = Field([], description="These join the tags.")
    refuse: Categories = Field([], description="These are ruled out, with their branches.")
    none: bool = Field(False, description="No category fits.")
    undo: bool = Field(False, description="Takes back the earlier corrections.")


@router.post("/corrections")
def correct(
    service: Served, learner: Learning, given: Corrections, taxonomy: TaxonomyName = None
) -> list[DocumentRecord]:
    """Corrects all of these documents or none, and replies once that is stored."""
    named = len(given.replace) + len(given.add) + len(given.refuse)
    if not (named or given.none or given.undo):
        raise InputError("Say what changes, with `replace`, `add`, `refuse`, `none` or `undo`.")
    if named * len(given.ids) > _MOST_DECISIONS:
        raise InputError("These are too many documents and categories at once. Send them in parts.")
    records = service.workspace.correct_many(
        given.ids,
        *given.replace,
        add=given.add,
        refuse=given.refuse,
        none=given.none,
        undo=given.undo,
        taxonomy=taxonomy,
    )
    if records:
        learner.note_answer(records[0]["taxonomy"])
    return records


@router.get("/corrections")
def list_corrections(
    service: Served,
    id: Annotated[list[str], Query(default_factory=list, description="Only these documents'.")],
    taxonomy: TaxonomyName = None,
) -> list[CorrectionRecord]:
    """What people have said about documents, in the order of their ids."""
    return service.workspace.corrections(*id, taxonomy=taxonomy)


@router.post("/learn", status_code=202)
def learn(service: Served, learner: Learning, taxonomy: TaxonomyName = None) -> Job:
    """Brings the model, the other documents' tags and the estimate up to date with the answers.

    The service does this by itself once answers have paused.
    """
    return learner.start(service.workspace.taxonomy_name(taxonomy))
