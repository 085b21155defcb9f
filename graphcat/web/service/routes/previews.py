"""How uploaded files and typed topics would be read. Nothing is stored."""

from contextlib import nullcontext
from dataclasses import dataclass, field

from fastapi import APIRouter

from graphcat.documents.uploads import Upload
from graphcat.errors import InputError
from graphcat.inspection.glance import Glance
from graphcat.inspection.previews import glance_at_topics
from graphcat.web.service.advice import flags_in, without_flags
from graphcat.web.service.problems import for_clients
from graphcat.web.service.routes.uploads import GivenTopics, GivenUpload, Held
from graphcat.web.service.starting import Skipped
from graphcat.web.service.state import Served

router = APIRouter(prefix="/api/preview", tags=["uploads"])

_LISTED = 20  # problems, and notes
_CATEGORIES = 300
_OPENING = 300  # characters


@dataclass
class ShownDocument:
    id: str
    title: str
    text: str


@dataclass
class DocumentsPreview:
    files: int
    unread: int  # files that the rest says nothing of
    documents: int
    blank: int
    first: list[ShownDocument]
    skipped: int
    problems: list[Skipped]
    asks: list[str]  # the flags of `ingest` that would settle those problems
    notes: list[str]
    table: Glance | None
    roles: dict[str, str]  # of the table's columns
    sheets: list[str]  # those that are read
    is_taxonomy: bool  # likelier than documents


@dataclass
class ShownCategory:
    name: str
    level: int
    description: str


@dataclass
class TopicsPreview:
    categories: int = 0
    first: list[ShownCategory] = field(default_factory=list)  # each parent before its children
    notes: list[str] = field(default_factory=list)
    problem: str | None = None
    asks: list[str] = field(default_factory=list)  # the flags of `taxonomy add` that settle it
    table: Glance | None = None


def _notes(notes: list[str]) -> list[str]:
    return list(filter(None, (for_clients(without_flags(note)) for note in notes[:_LISTED])))


@router.post("/documents")
def preview_documents(service: Served, uploads: Held, given: GivenUpload) -> DocumentsPreview:
    """Reads the first files as the job would. An unclear file is an answer, and no error."""
    with uploads.reading(given.upload) as upload:
        found = service.workspace.preview_upload(upload, columns=given.columns.columns())
    read = found.read
    problems = sorted(read.skipped, key=lambda problem: not flags_in(problem.cause))[:_LISTED]
    shown = found.table.file if found.table else None
    return DocumentsPreview(
        found.files,
        found.unread,
        read.count,
        read.blank,
        [ShownDocument(d.id, d.title[:_OPENING], d.text[:_OPENING]) for d in read.first],
        len(read.skipped),
        list(map(Skipped.of, problems)),
        flags_in(" ".join(problem.cause for problem in problems)),
        _notes(read.notes),
        found.table,
        found.roles,
        [part.sheet for part in read.parts if part.sheet and part.name == shown],
        found.is_taxonomy,
    )


@router.post("/topics")
def preview_topics(service: Served, uploads: Held, given: GivenTopics) -> TopicsPreview:
    """The tree as it is understood, or else the `problem`."""
    found, layout, encoding = TopicsPreview(), given.layout.layout(), given.layout.encoding
    with uploads.reading(given.upload) if given.upload else nullcontext(given.text or "") as source:
        try:
            if isinstance(source, Upload):
                found.table = glance_at_topics(source.only_file(encoding), layout)
            tree = service.workspace.read_taxonomy(source, layout=layout, encoding=encoding)
        except InputError as error:
            found.problem = for_clients(without_flags(str(error)) or str(error))
            found.asks = flags_in(str(error))
            return found
    found.categories, found.notes = len(tree), _notes(tree.notes)
    waiting = list(reversed(tree.children[None]))
    while waiting and len(found.first) < _CATEGORIES:
        id = waiting.pop()
        found.first.append(ShownCategory(tree[id].name, tree.level[id], tree[id].description))
        waiting += (child for child in reversed(tree.children[id]) if tree.parent[child] == id)
    return found
