"""The job that stores uploads, adds a list of topics, and tags."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from graphcat.documents import Columns
from graphcat.documents.uploads import Upload
from graphcat.errors import InputError, WouldLoseWork
from graphcat.files.file import Problem
from graphcat.taxonomy.layout import Layout
from graphcat.web.service.advice import flags_in, without_flags
from graphcat.web.service.jobs import Unfinished
from graphcat.web.service.problems import explained, for_clients
from graphcat.workspace import Workspace
from graphcat.workspace.uploads import Clash

_SKIPPED = 100  # problems of one upload that are listed
_LACKING = ("unlearnt", "documents")  # as an earlier job that failed leaves the tags
_CLASHES = {
    "id-prefix": "keep_both",
    "replace": "replace",
    "edited": "edited",
    "columns-only": "columns_only",
}


@dataclass(frozen=True)
class Documents:
    id: str
    upload: Upload
    columns: Columns
    clash: Clash | None


@dataclass(frozen=True)
class Topics:
    name: str
    given: str | Upload
    layout: Layout
    encoding: str | None
    replace: bool
    force: bool


@dataclass
class Outcome:
    added: list[dict[str, Any]] = field(default_factory=list)  # for each upload that is stored
    tagged: list[dict[str, Any]] = field(default_factory=list)  # for each taxonomy
    # Where the job has failed: the upload, or none for the topics; and the answers that go on.
    question: dict[str, Any] | None = None


@dataclass
class Skipped:
    place: str
    cause: str

    @classmethod
    def of(cls, problem: Problem) -> "Skipped":
        return cls(problem.place, for_clients(without_flags(problem.cause) or problem.cause))


def start(workspace: Workspace, uploads: Sequence[Documents], topics: Topics | None) -> Any:
    """An upload is removed once it is stored. A failure tells how far the job had come."""
    outcome = Outcome()
    try:
        if topics:  # mistakes in these should not wait for a long ingest
            _check_topics(workspace, topics, outcome)
        for given in uploads:
            _add_documents(workspace, given, outcome)
        if topics:
            _put_topics(workspace, topics, force=topics.force, dry_run=False)
        _tag(workspace, topics.name if topics else None, bool(uploads), outcome)
    except Exception as error:
        status, detail = explained(error)
        raise Unfinished(without_flags(detail) or detail, status, asdict(outcome)) from error
    if topics and isinstance(topics.given, Upload):
        shutil.rmtree(topics.given.folder, ignore_errors=True)
    return asdict(outcome)


def _add_documents(workspace: Workspace, given: Documents, outcome: Outcome) -> None:
    try:
        done = workspace.ingest_upload(given.upload, columns=given.columns, clash=given.clash)
    except (InputError, WouldLoseWork) as error:
        answers = [answer for flag, answer in _CLASHES.items() if flag in flags_in(str(error))]
        outcome.question = {"upload": given.id, "answers": answers}
        raise
    counts = {
        name: getattr(done, name) for name in ("new", "changed", "unchanged", "moved", "blank")
    }
    problems = list(map(Skipped.of, done.skipped[:_SKIPPED]))
    outcome.added.append(
        {"upload": given.id, **counts, "skipped": len(done.skipped), "problems": problems}
    )
    shutil.rmtree(given.upload.folder, ignore_errors=True)


def _put_topics(workspace: Workspace, topics: Topics, *, force: bool, dry_run: bool) -> None:
    read = workspace.read_taxonomy(topics.given, layout=topics.layout, encoding=topics.encoding)
    workspace.put_taxonomy(topics.name, read, replace=topics.replace, force=force, dry_run=dry_run)


def _check_topics(workspace: Workspace, topics: Topics, outcome: Outcome) -> None:
    """With `force`, all that can be refused is the name of an unrelated list."""
    for answer, force in (("replace", True), ("force", topics.force)):
        try:
            _put_topics(workspace, topics, force=force, dry_run=True)
        except WouldLoseWork:
            outcome.question = {"upload": None, "answers": [answer]}
            raise


def _tag(workspace: Workspace, added: str | None, has_new: bool, outcome: Outcome) -> None:
    outline = workspace.outline()
    for taxonomy in sorted(outline.taxonomies, key=lambda taxonomy: taxonomy.name != added):
        if outline.documents and (taxonomy.name == added or has_new or taxonomy.behind in _LACKING):
            new = taxonomy.name != added and taxonomy.behind not in ("unlearnt", "taxonomy")
            done = workspace.classify(taxonomy.name, new=new, as_before=True)
            outcome.tagged.append(
                {
                    "taxonomy": taxonomy.name,
                    "categories": len(done.taxonomy),
                    "documents": done.documents,
                    "untagged": done.untagged,
                    "topics_hardly_fit": done.topics_hardly_fit,
                }
            )
