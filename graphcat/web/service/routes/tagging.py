"""Tagging texts, and the stored documents."""

import math
from functools import partial
from typing import Annotated, Any, Literal, get_args

from fastapi import APIRouter
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from graphcat import limits
from graphcat.errors import InputError
from graphcat.options import KeywordOptions
from graphcat.records import DocumentRecord
from graphcat.web.service.jobs import Job
from graphcat.web.service.state import Served, TaxonomyName
from graphcat.workspace import Workspace

router = APIRouter(prefix="/api", tags=["tagging"])

Method = Literal["adaptive", "flat", "levelwise", "sequence"]


class TitledText(BaseModel, extra="forbid"):
    title: str = ""
    text: str


class Texts(BaseModel, extra="forbid", json_schema_extra={"minProperties": 1, "maxProperties": 1}):
    text: str | None = None
    texts: Annotated[list[str | TitledText], Field(max_length=limits.REQUEST_TEXTS)] | None = None


class Keywords(BaseModel, extra="forbid", strict=True):
    distance: Literal["gcd", "agcd"] = "gcd"
    edges: Literal["closest", "spread"] = "spread"
    edge_share: float = Field(KeywordOptions.edge_share, gt=0, le=1)


class Run(BaseModel, extra="forbid", strict=True):
    """Options that are left out stay as they were in the last run. Null turns one off."""

    new: bool = Field(default=False, description="Only new and changed documents.")
    # A factory keeps the default out of the OpenAPI document, as it is never used.
    method: Method = Field(default_factory=lambda: get_args(Method)[0])
    top: int | None = Field(default=None, ge=1, le=limits.CATEGORIES)
    min_confidence: float | None = Field(default=None, ge=0, le=1)
    exclude: list[str] = Field(default_factory=list, max_length=limits.CATEGORIES)
    pages: int = Field(default_factory=int, ge=1, le=1000)
    alpha: float | None = None
    keywords: Keywords | None = None

    def options(self) -> dict[str, Any]:
        given = self.model_dump(include=self.model_fields_set - {"new"})
        if "alpha" in given and self.alpha is None:
            given["alpha"] = math.inf
        if self.keywords:
            given["keywords"] = KeywordOptions(**given["keywords"])
        return given


@router.post("/suggest")
async def suggest(
    service: Served, given: Texts, taxonomy: TaxonomyName = None
) -> DocumentRecord | list[DocumentRecord]:
    """Tags `text`, or each of `texts`, and stores nothing."""
    if given.text is None and given.texts is not None:
        texts = [text if isinstance(text, str) else text.model_dump() for text in given.texts]
        return await run_in_threadpool(service.records, texts, taxonomy)
    if given.texts is not None or not (given.text and given.text.strip()):
        raise InputError("Give either `text`, which is not blank, or `texts`.")
    return await service.joining.ask(service.records, given.text, taxonomy)


def _classify(workspace: Workspace, taxonomy: str, **given: Any) -> dict[str, int]:
    done = workspace.classify(taxonomy, as_before=True, **given)
    return {"documents": done.documents, "scored": done.scored, "untagged": done.untagged}


@router.post("/classify", status_code=202)
def classify(service: Served, run: Run | None = None, taxonomy: TaxonomyName = None) -> Job:
    """Learns, then stores tags. It sends no word of a document anywhere."""
    run, chosen = run or Run(), service.workspace.taxonomy(taxonomy)
    given = run.options()
    # Mistakes are answered now, and not when the job's turn has come.
    chosen.without(map(chosen.find, run.exclude))
    service.workspace.options(chosen.name).next_run(given, new=True)  # type: ignore[arg-type]
    work = partial(_classify, taxonomy=chosen.name, new=run.new, **given)
    return service.jobs.start("Tagging", work)
