"""Uploading files, and the job that stores and tags them."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Self

from fastapi import APIRouter, Depends, FastAPI, Query, Request
from pydantic import BaseModel, Field, model_validator
from starlette.concurrency import run_in_threadpool

from graphcat import limits
from graphcat.documents import Columns
from graphcat.errors import InputError
from graphcat.taxonomy.layout import Layout
from graphcat.web.service import starting
from graphcat.web.service.jobs import Job
from graphcat.web.service.state import Served
from graphcat.web.service.uploads import Uploads
from graphcat.workspace.uploads import Clash


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    with closing(Uploads()) as app.state.uploads:
        yield


async def _uploads(request: Request) -> Uploads:
    uploads: Uploads = request.app.state.uploads
    return uploads


router = APIRouter(prefix="/api", tags=["uploads"], lifespan=_lifespan)

Held = Annotated[Uploads, Depends(_uploads)]
Word = Annotated[str, Field(min_length=1, max_length=limits.ID_BYTES, pattern=r"^[^\x00]*$")]
Words = Annotated[list[Word], Field(max_length=limits.COLUMNS)]
HeaderRow = Annotated[int | None, Field(ge=0, le=10_000, description="0: there is no header.")]
_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class GivenColumns(BaseModel, extra="forbid", strict=True):
    """As the flags of `ingest`. What is left out is found from the table."""

    id: Word | None = None
    title: Word | None = None
    text: Words = []
    questions: Words = Field(default=[], description="Each gives a document of its own.")
    file: Word | None = Field(default=None, description="It names other files of the same upload.")
    only: bool = Field(default=False, description="The table adds columns to stored documents.")
    id_prefix: Word | None = None
    encoding: Word | None = None
    header_row: HeaderRow = None
    sheets: Words = []
    records: Word | None = None

    @model_validator(mode="after")
    def _has_one_kind_of_text(self) -> Self:
        if self.questions and (self.text or self.file or self.only):
            raise ValueError("questions cannot go with text, file or only")
        return self

    def columns(self) -> Columns:
        return Columns(**self.model_dump(exclude_none=True))


class GivenLayout(BaseModel, extra="forbid", strict=True):
    """As the flags of `taxonomy add`."""

    encoding: Word | None = None
    sheet: Word | None = None
    header_row: HeaderRow = None
    id_column: Word | None = None
    name_column: Word | None = None
    parent_column: Word | None = None
    level_columns: Words = []
    depth_column: Word | None = None
    description_column: Word | None = None
    by_code: bool = False
    flat: bool = False

    def layout(self) -> Layout:
        return Layout(**self.model_dump(exclude={"encoding"}, exclude_defaults=True))


class GivenUpload(BaseModel, extra="forbid", strict=True):
    upload: Word
    columns: GivenColumns = GivenColumns()


class Addition(GivenUpload):
    clash: Clash | None = Field(None, description="One of the answers that a failed job offered.")


class GivenTopics(BaseModel, extra="forbid", strict=True):
    """Either a `text`, or an `upload` of one file."""

    text: str | None = Field(None, max_length=limits.REQUEST_BYTES)
    upload: Word | None = None
    layout: GivenLayout = GivenLayout()

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if (self.text is None) == (self.upload is None):
            raise ValueError("give either text or upload")
        return self


class NamedTopics(GivenTopics):
    name: str = Field("topics", max_length=200, pattern=r"^[^\x00-\x20\x7f][^\x00-\x1f\x7f]*$")
    replace: bool = Field(False, description="Overwrite an unrelated taxonomy of this name.")
    force: bool = Field(False, description="Go on even if corrections are dropped.")


class Start(BaseModel, extra="forbid", strict=True):
    documents: list[Addition] = Field([], max_length=1000)
    topics: NamedTopics | None = None


@dataclass
class Created:
    id: str


@router.post("/uploads", status_code=201)
def create_upload(uploads: Held) -> Created:
    """An empty upload. Its files are read with the same columns."""
    return Created(uploads.create())


@router.put("/uploads/{id}", status_code=204, openapi_extra={"requestBody": {"content": _BYTES}})
async def upload_file(
    uploads: Held,
    request: Request,
    id: str,
    name: Annotated[str, Query(min_length=1, max_length=1000, description="With its folders.")],
) -> None:
    """Adds the body to the upload, as a file."""
    with uploads.receiving(id, name) as write:
        async for data in request.stream():
            await run_in_threadpool(write, data)


@router.delete("/uploads/{id}", status_code=204)
def remove_upload(uploads: Held, id: str) -> None:
    uploads.remove(id)


@router.post("/start", status_code=202)
def start(service: Served, uploads: Held, given: Start) -> Job:
    """Stores the uploads, adds the topics, and tags. What is learnt already is used again."""
    ids, named = [addition.upload for addition in given.documents], given.topics
    if len(set(ids)) < len(ids):
        raise InputError("An upload is named twice. Name each once.")
    lent, give_back = uploads.lend([*ids, named.upload] if named and named.upload else ids)
    documents = [
        starting.Documents(addition.upload, upload, addition.columns.columns(), addition.clash)
        for addition, upload in zip(given.documents, lent, strict=False)
    ]
    topics = None
    if named:
        source, layout = lent[-1] if named.text is None else named.text, named.layout
        topics = starting.Topics(
            named.name, source, layout.layout(), layout.encoding, named.replace, named.force
        )
    work = partial(starting.start, uploads=documents, topics=topics)
    return service.jobs.start("Adding data", work, give_back)
