"""Keeps graphcat from writing over a file that is not its own."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from graphcat.documents.finding import relative_name
from graphcat.errors import InputError, WouldLoseWork
from graphcat.files.output import require_folder
from graphcat.files.ownership import is_review, may_replace
from graphcat.files.workspace_folder import is_workspace
from graphcat.store.documents import has_file
from graphcat.workspace.connection import Connection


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
