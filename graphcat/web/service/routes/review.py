"""The review queue: questions, their answers, and the accuracy that those show."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field

from graphcat.records import CorrectionRecord, ReviewRecord
from graphcat.web.service.routes.corrections import Categories, DocumentId, Learning
from graphcat.web.service.state import Served, TaxonomyName, Where
from graphcat.workspace.queue import Kind, Standing, Turn

router = APIRouter(prefix="/api/review", tags=["review"])

Window = Annotated[
    str, Field(min_length=1, max_length=100, description="Any name that the client gives itself.")
]


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Asking(_Body):
    window: Window
    kind: Kind = Field("mixed", description="`skipped` first asks what was passed over.")
    skip: DocumentId | None = Field(None, description="The document to leave for later.")
    id: DocumentId | None = Field(None, description="Asks about this very document.")


class Answer(_Body):
    id: DocumentId
    hash: str = Field(min_length=1, max_length=100, description="The question's.")
    categories: Categories = Field(description="Its only tags. With none, no category fits.")


class Claim(_Body):
    window: Window
    id: DocumentId | None = Field(description="With null, the window lets its document go.")


@dataclass
class Answered:
    before: CorrectionRecord | None  # what an undo should restore


@dataclass
class Claimed:
    held: bool


@router.get("")
def review(
    service: Served,
    where: Where,
    limit: Annotated[int, Query(ge=1, le=1000)] = 20,
    random: Annotated[bool, Query(description="The next of the fair sample.")] = False,
    taxonomy: TaxonomyName = None,
) -> list[ReviewRecord]:
    """The documents whose answers would teach most, as `graphcat review` lists them."""
    return service.workspace.review(limit, random=random, where=where, taxonomy=taxonomy)


@router.post("/next")
def next_question(service: Served, given: Asking, taxonomy: TaxonomyName = None) -> Turn:
    """The window's next question. No other window gets that document while the claim lasts."""
    return service.workspace.next_question(
        given.window, kind=given.kind, skip=given.skip, id=given.id, taxonomy=taxonomy
    )


@router.post("/answer")
def answer(
    service: Served, learner: Learning, given: Answer, taxonomy: TaxonomyName = None
) -> Answered:
    """Replies once the answer is stored. It is refused if the text has changed since."""
    name = service.workspace.taxonomy_name(taxonomy)
    before = service.workspace.answer(given.id, given.hash, given.categories, taxonomy=name)
    learner.note_answer(name)
    return Answered(before)


@router.put("/claim")
def claim(service: Served, given: Claim, taxonomy: TaxonomyName = None) -> Claimed:
    """Keeps a document for this window for another 90 seconds, unless another window has it."""
    return Claimed(service.workspace.claim(given.window, given.id, taxonomy=taxonomy))


@router.get("/standing")
def standing(service: Served, taxonomy: TaxonomyName = None) -> Standing:
    """The count of answers, and the accuracy that `evaluate` gives once they are learnt."""
    return service.workspace.standing(taxonomy)
