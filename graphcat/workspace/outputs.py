"""Files for people to work in, and the check that none of theirs is written over."""

import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path

from graphcat.documents.finding import relative_name
from graphcat.errors import InputError, WouldLoseWork
from graphcat.files.output import Question, Sheet, Target, require_folder, write
from graphcat.files.ownership import REVIEW_COLUMNS, is_review, may_replace
from graphcat.files.workspace_folder import is_workspace
from graphcat.records import ReviewRecord
from graphcat.store.documents import has_file
from graphcat.taxonomy import Taxonomy
from graphcat.workspace.connection import Connection

_HOW_TO_ANSWER = (
    "Pick the right category, or type several with ; between them.\n"
    "ok: the guess is right.\nno: it is wrong.\nnone: nothing fits.\nBlank rows are left alone."
)


def write_review(
    rows: Iterable[ReviewRecord], taxonomy: Taxonomy, target: Target, format: str
) -> None:
    question = Question("correct", ["ok", "no", "none", *taxonomy.path.values()], _HOW_TO_ANSWER)
    sheet = Sheet("Review", rows, REVIEW_COLUMNS, added=REVIEW_COLUMNS[3:], question=question)
    write(target, [sheet], format, "review")


def check_output(
    connection: Connection, path: Path, inputs: Sequence[str | Path | None], overwrite: bool
) -> None:
    require_folder(path)
    if any(map(is_workspace, path.resolve().parents)):
        raise InputError(f"{path} is inside a workspace. Write to another folder.")
    if not path.is_file():
        return
    if any(given and Path(given).exists() and path.samefile(given) for given in inputs):
        raise WouldLoseWork(f"{path} is an input of this command. Write to another file.")
    db, name = connection.open_if_any(), relative_name(path.resolve(), connection.base)
    if db and has_file(db, connection.place, name):
        raise WouldLoseWork(f"{path} is one of this workspace's input files. Write to another.")
    if overwrite or may_replace(path):
        return
    if is_review(path):
        raise WouldLoseWork(
            f"{path} may hold answers that are not applied. Give it to `correct --file "
            f"{shlex.quote(str(path))}` first, write to another file, or add --overwrite."
        )
    raise WouldLoseWork(
        f"{path} was written or edited by someone else. Write to another file, or add --overwrite."
    )
