"""Adding, listing, reading and removing documents."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from graphcat import limits
from graphcat.text import searches
from graphcat.web.service.jobs import Job
from graphcat.web.service.state import Served, Service, TaxonomyName, Where
from graphcat.workspace import Workspace
from graphcat.workspace.adding import Added
from graphcat.workspace.listing import Page
from graphcat.workspace.ordering import ColumnValues
from graphcat.workspace.showing import Marked, Shown

router = APIRouter(prefix="/api/documents", tags=["documents"])

_FEW, _FEW_CHARACTERS = 100, 500_000  # more than this is a job
_MOST = 100_000  # documents in one request
_WRITING = threading.Lock()  # requests queue here, as waiting for the store's lease takes a second
_Done = TypeVar("_Done")

Id = Annotated[str, Query(min_length=1, max_length=limits.ID_BYTES)]
Words = Annotated[
    str,
    Query(max_length=searches.LONGEST, description="Words, and phrases in quotes."),
]
ByMeaning = Annotated[
    bool, Query(description="The 100 that are closest to `q`, whatever their words.")
]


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


class Ids(BaseModel, extra="forbid", strict=True):
    ids: list[Annotated[str, Field(min_length=1, max_length=limits.ID_BYTES)]] = Field(
        min_length=1, max_length=_MOST
    )


class Removed(TypedDict):
    removed: int


def _now_or_later(
    service: Service,
    response: Response,
    name: str,
    work: Callable[[Workspace], _Done],
    is_small: bool,
) -> _Done | Job:
    if is_small:
        with _WRITING:
            if not service.workspace.is_ingesting():
                return work(service.workspace)
    response.status_code = 202
    return service.jobs.start(name, work)


def _add(workspace: Workspace, **given: Any) -> Added:
    return workspace.add_documents(**given)


@router.post("", responses={202: {"model": Job}})
def add_documents(service: Served, given: GivenDocuments, response: Response) -> Added | Job:
    """Stores them, and tags them where a model is learnt. Posting the same again adds nothing.

    Many become a job, whose result is this reply. So do a few, while files are being ingested.
    """
    size = sum(len(document.text) for document in given.documents)
    is_small = len(given.documents) <= _FEW and size <= _FEW_CHARACTERS
    work = partial(_add, **given.model_dump())
    return _now_or_later(service, response, "Adding documents", work, is_small)


@router.get("")
def list_documents(
    service: Served,
    where: Where,
    q: Words = "",
    meaning: ByMeaning = False,
    sort: Annotated[
        str | None, Query(description="`id`, `confidence`, `relevance` or a column.")
    ] = None,
    descending: bool = False,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
    around: Annotated[
        str | None, Query(description="An id. If it is listed, its page is given.")
    ] = None,
    taxonomy: TaxonomyName = None,
) -> Page:
    """The best matches of a search come first. Without one, the order is that of the ids."""
    return service.workspace.documents(
        where=where,
        search=q,
        by_meaning=meaning,
        sort=sort,
        descending=descending,
        offset=offset,
        limit=limit,
        around=around,
        taxonomy=taxonomy,
    )


@router.get("/ids")
def list_document_ids(
    service: Served,
    where: Where,
    q: Words = "",
    meaning: ByMeaning = False,
    taxonomy: TaxonomyName = None,
) -> list[str]:
    """Of all the documents that match."""
    return service.workspace.document_ids(
        where=where, search=q, by_meaning=meaning, taxonomy=taxonomy
    )


@router.get("/columns")
def list_document_columns(service: Served, taxonomy: TaxonomyName = None) -> list[str]:
    return service.workspace.column_names(taxonomy)


@router.get("/values")
def list_column_values(service: Served, column: str, taxonomy: TaxonomyName = None) -> ColumnValues:
    """A column's kind, its range and its commonest values."""
    return service.workspace.column_values(column, taxonomy=taxonomy)


@router.get("/one")
def read_document(service: Served, id: Id, taxonomy: TaxonomyName = None) -> Shown:
    """With its whole text and its keyword network."""
    return service.workspace.document(id, taxonomy=taxonomy)


@router.get("/explanation")
def explain_document(
    service: Served, id: Id, q: Words = "", taxonomy: TaxonomyName = None
) -> Marked:
    """Why it has its tags. Its text comes in segments, with the deciding words marked."""
    return service.workspace.marked(id, search=q, taxonomy=taxonomy)


def _remove(workspace: Workspace, ids: list[str]) -> Removed:
    workspace.remove(*ids)
    return {"removed": len(ids)}


@router.post("/remove", responses={202: {"model": Job}})
def remove_documents(service: Served, given: Ids, response: Response) -> Removed | Job:
    """Removes them with their corrections, or none if an id is unknown. Many become a job."""
    work = partial(_remove, ids=list(dict.fromkeys(given.ids)))
    return _now_or_later(service, response, "Removing documents", work, len(given.ids) <= _FEW)


@router.delete("", responses={202: {"model": Job}})
def remove_document(service: Served, id: Id, response: Response) -> Removed | Job:
    return remove_documents(service, Ids(ids=[id]), response)
