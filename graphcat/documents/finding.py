"""Turns the paths that a user gives into files."""

import os
import re
import shutil
import sys
import tempfile
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from graphcat.documents.archives import UNPACKED, is_hidden, unpack
from graphcat.documents.choices import Choices
from graphcat.documents.columns import is_heading
from graphcat.documents.kinds import recognise
from graphcat.documents.record import Columns
from graphcat.files.encoding import decode
from graphcat.files.file import File, Problem, Unreadable, tidy
from graphcat.files.ownership import is_own_output
from graphcat.files.tables import column_key
from graphcat.files.workspace_folder import is_workspace

STANDARD_INPUT = "standard input"


def relative_name(path: Path, base: Path) -> str:
    """A path as ids and `gc_file` hold it: from `base`, with forward slashes."""
    # A link to an archive keeps its name, as a link to any file does.
    folder = next((step for step in path.parents if os.path.isdir(step)), path.parent)
    try:
        name = os.path.relpath(folder.resolve() / path.relative_to(folder), base.resolve())
    except ValueError:  # on another Windows drive
        name = str(path.absolute())
    text = decode(os.fsencode(name)) if name != tidy(name) else name
    return unicodedata.normalize("NFC", text).replace(os.sep, "/")


def require_paths(paths: Sequence[str | Path]) -> None:
    for path in paths:
        if str(path) != "-" and not Path(path).exists():
            raise Unreadable(str(path), "no such file or folder. Check the path.")
        if str(path) != "-":
            _refuse_workspace(Path(path).resolve(), str(path))


def refuse_private(path: Path, start: Path, name: str) -> None:
    """A file that a table or a link leads to may not be hidden, nor belong to a workspace."""
    real, known = Path(os.path.realpath(path)), Path(os.path.realpath(start))
    shared = {known, *known.parents}
    if any(step.name.startswith(UNPACKED) and step not in real.parents for step in shared):
        raise Unreadable(name, "a table in an archive or an upload can name only the files in it.")
    unseen = [step for step in (real, *real.parents) if step not in shared]
    if path.name.startswith(".") or any(step.name.startswith(".") for step in unseen):
        raise Unreadable(name, "hidden files are not read.")
    _refuse_workspace(real, name)


def _refuse_workspace(real: Path, name: str) -> None:
    if any(map(is_workspace, (real, *real.parents))):
        raise Unreadable(name, "a workspace's own files are not documents.")


@contextmanager
def find_files(
    paths: Sequence[str | Path], columns: Columns, ignored: Sequence[Path] = ()
) -> Iterator[list[File | Problem]]:
    """Each file once, with an archive's files in its place.

    Inside folders, hidden files, workspaces, graphcat's own output and `ignored` are passed over.
    """
    require_paths(paths)
    passed_over = {path.resolve() for path in ignored}
    found: dict[object, File | Problem] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for given in dict.fromkeys(paths):
            if str(given) == "-":
                found["-"] = _standard_input(Path(scratch), columns)
            elif Path(given).is_dir():
                for item in _walk(Path(given), passed_over):
                    found[os.path.abspath(item.path) if isinstance(item, File) else item] = item
            else:
                found[os.path.abspath(given)] = File.at(given)
        files: list[File | Problem] = []
        for item in found.values():
            if isinstance(item, Problem) or item.name == STANDARD_INPUT:
                files.append(item)
            else:
                files += unpack(item, Path(scratch))
        yield files


def _walk(root: Path, ignored: set[Path]) -> Iterator[File | Problem]:
    folders, visited = [root], {root.resolve()}
    while folders:
        folder = folders.pop()
        try:
            entries = sorted(folder.iterdir())
        except OSError as error:
            yield Problem(str(folder), f"cannot be read ({error.strerror}).")
            continue
        for path in entries:
            real = Path(os.path.realpath(path))
            if is_hidden(path.name) or real in ignored:
                continue
            if path.is_symlink():
                try:
                    refuse_private(path, root, str(path))
                except Unreadable as error:
                    yield error.problem
                    continue
            if os.path.isfile(path):
                if not is_own_output(real):
                    yield File(path, str(path))
            elif not os.path.isdir(path):
                yield Problem(str(path), "not a regular file, or a broken link.")
            elif real not in visited and not is_workspace(real):
                visited.add(real)
                folders.append(path)


def _standard_input(scratch: Path, columns: Columns) -> File:
    """Standard input has no extension, and a program wrote it, so its first line is enough."""
    path = scratch / "input"
    with path.open("wb") as target:
        shutil.copyfileobj(sys.stdin.buffer, target)
    with path.open("rb") as stream:
        packed = ".gz" if stream.read(2) == b"\x1f\x8b" else ""
    file = File(path.rename(scratch / f"input{packed}"), STANDARD_INPUT)
    if recognise(file).suffix != ".txt":
        return file
    first = next((line.strip() for line in file.lines() if line.strip()), "")
    cells = re.split(r"[,;\t]", first[:5000])
    if re.match(r'\{\s*("|$)|\[\s*([{"]|$)', first):
        suffix = ".json"
    elif any(is_heading(column_key(cell), Choices(columns).headings) for cell in cells):
        suffix = ".csv"
    else:
        return file
    return File(file.path.rename(scratch / f"input{suffix}{packed}"), STANDARD_INPUT)
