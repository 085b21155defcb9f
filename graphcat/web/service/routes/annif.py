"""Annif's REST API, which libraries' cataloguing systems speak. A project is a taxonomy."""

import time
from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Body, Form, Query, Request
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool
from starlette.convertors import PathConvertor, register_url_convertor
from starlette.exceptions import HTTPException

from graphcat import __version__, limits
from graphcat.errors import InputError
from graphcat.text.language import language_chances
from graphcat.web.service.routes.corrections import Learning
from graphcat.web.service.state import Served
from graphcat.workspace.suggesting import Ranking

router = APIRouter(prefix="/v1", tags=["annif"])

_PROJECT = "/projects/{project_id:project}"
_LEARNING_SECONDS = 30  # for which `learn` waits, so that the next suggestion shows its effect
Text = Annotated[str, Field(max_length=limits.DOCUMENT_CHARACTERS // 2)]


class _ProjectId(PathConvertor):
    """A taxonomy's name may hold a slash."""

    regex = ".+(?<!/suggest)(?<!/suggest-batch)(?<!/learn)"


register_url_convertor("project", _ProjectId())


class Info(BaseModel):
    title: str
    version: str


class Vocabulary(BaseModel):
    vocab_id: str
    languages: list[str]
    size: int
    loaded: bool


class Vocabularies(BaseModel):
    vocabs: list[Vocabulary]


class Backend(BaseModel):
    backend_id: str


class Project(BaseModel):
    project_id: str
    name: str
    language: str
    backend: Backend
    vocab: Vocabulary
    vocab_language: str
    is_trained: bool
    modification_time: None = None  # graphcat stamps its work with hashes, not times
    metadata_fields: list[str] = ["title"]


class Projects(BaseModel):
    projects: list[Project]


class Wanted(BaseModel):
    limit: int = Field(10, ge=0, le=2**31 - 1)
    threshold: float = Field(0, ge=0, le=1)
    language: str = Field("", description="Of the labels. A taxonomy has only one.")


class Question(Wanted, json_schema_extra={"required": ["text"]}):
    text: Text = ""  # FastAPI takes an empty field for a missing one, and Annif does not
    metadata_title: Text = ""


class Document(BaseModel):
    text: Text
    document_id: str | None = None
    metadata: dict[str, Text] = {}


class Documents(BaseModel):
    documents: list[Document] = Field(max_length=32)


class Subject(BaseModel):
    uri: str


class IndexedDocument(BaseModel):
    text: Text
    metadata: dict[str, Text] = {}
    subjects: list[Subject] = Field(max_length=limits.REQUEST_TEXTS)


class Suggestion(BaseModel):
    uri: str
    label: str
    notation: str | None
    score: float


class Suggestions(BaseModel):
    results: list[Suggestion]


class DocumentSuggestions(Suggestions):
    document_id: str | None


class Candidates(BaseModel):
    text: str
    languages: list[Annotated[str, Field(min_length=2, max_length=3)]] = Field(
        min_length=1, max_length=5
    )


class Language(BaseModel):
    language: str | None
    score: float


class Languages(BaseModel):
    results: list[Language]


def _names(service: Served) -> list[str]:
    return [taxonomy.name for taxonomy in service.workspace.outline().taxonomies]


def _require(service: Served, name: str) -> None:
    if name not in _names(service):
        raise HTTPException(404, f"Project '{name}' not found")


def _project(service: Served, name: str) -> Project:
    taxonomy = service.workspace.taxonomy(name)
    language = taxonomy.language
    return Project(
        project_id=name,
        name=name,
        language=language,
        backend=Backend(backend_id="graphcat"),
        vocab=Vocabulary(vocab_id=name, languages=[language], size=len(taxonomy), loaded=True),
        vocab_language=language,
        is_trained=service.workspace.can_suggest(name),
    )


async def _unready(service: Served, name: str, error: InputError) -> HTTPException:
    """Annif answers 404 for a project that does not exist, and 503 for one that is not trained."""
    await run_in_threadpool(_require, service, name)
    return HTTPException(503, str(error))


def _results(ranking: Ranking, wanted: Wanted) -> list[Suggestion]:
    taxonomy, results = ranking.taxonomy, []
    if wanted.language not in ("", taxonomy.language):
        raise InputError(f'language "{wanted.language}" not supported by vocabulary')
    for id, score in list(ranking.scores.items())[: wanted.limit]:
        if score >= wanted.threshold:
            category = taxonomy[id]
            notation = category.name.removesuffix(category.label).strip() or None
            is_ambiguous = len(taxonomy.matches(category.name)) > 1
            label = taxonomy.path[id] if is_ambiguous else category.label
            results.append(Suggestion(uri=id, label=label, notation=notation, score=score))
    return results


def _titled(text: str, metadata: dict[str, str]) -> dict[str, Any]:
    return {"title": metadata.get("title", ""), "text": text}


@router.get("/")
async def show_info() -> Info:
    return Info(title="graphcat, with Annif's REST API", version=__version__)


@router.get("/projects")
def list_projects(service: Served) -> Projects:
    return Projects(projects=[_project(service, name) for name in _names(service)])


@router.get("/vocabs")
def list_vocabs(service: Served) -> Vocabularies:
    return Vocabularies(vocabs=[project.vocab for project in list_projects(service).projects])


@router.post(f"{_PROJECT}/suggest", form_limits={"max_part_size": limits.REQUEST_BYTES})
async def suggest_subjects(
    service: Served, request: Request, project_id: str, question: Annotated[Question, Form()]
) -> Suggestions:
    """The text's tags and the next likeliest categories, best first. A `uri` is a category's id."""
    if "text" not in await request.form():
        raise InputError("Send a form with the field `text`.")
    text = _titled(question.text, {"title": question.metadata_title})
    try:
        ranking = await service.joining.ask(service.rankings, text, project_id)
    except InputError as error:
        raise await _unready(service, project_id, error) from error
    return Suggestions(results=_results(ranking, question))


@router.post(f"{_PROJECT}/suggest-batch")
async def suggest_batch(
    service: Served, project_id: str, given: Documents, wanted: Annotated[Wanted, Query()]
) -> list[DocumentSuggestions]:
    texts = [_titled(document.text, document.metadata) for document in given.documents]
    try:
        rankings = await run_in_threadpool(service.rankings, texts, project_id)
    except InputError as error:
        raise await _unready(service, project_id, error) from error
    return [
        DocumentSuggestions(document_id=document.document_id, results=_results(ranking, wanted))
        for document, ranking in zip(given.documents, rankings, strict=True)
    ]


@router.post(f"{_PROJECT}/learn", status_code=204)
def learn_from(
    service: Served,
    learner: Learning,
    project_id: str,
    documents: Annotated[list[IndexedDocument], Body(max_length=limits.REQUEST_TEXTS)],
) -> None:
    """Stores each text as a document, and its subjects as a person's correction."""
    _require(service, project_id)
    service.workspace.add_answered(
        [_titled(document.text, document.metadata) for document in documents],
        [[subject.uri for subject in document.subjects] for document in documents],
        taxonomy=project_id,
    )
    if documents:
        is_idle = all(job.has_ended for job in service.jobs.all())
        with suppress(InputError):  # there is no model yet, and the next classify will learn them
            job = learner.start(project_id)
            deadline = time.monotonic() + _LEARNING_SECONDS * is_idle
            while not job.has_ended and time.monotonic() < deadline:
                time.sleep(0.05)


@router.get(_PROJECT)
def show_project(service: Served, project_id: str) -> Project:
    _require(service, project_id)
    return _project(service, project_id)


@router.post("/detect-language")
def detect_language(given: Candidates) -> Languages:
    """Each candidate's chance, best first. The language null stands for any other."""
    chances = language_chances(given.text, given.languages)
    return Languages(results=[Language(language=code, score=p) for code, p in chances.items()])
