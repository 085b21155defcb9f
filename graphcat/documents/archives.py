"""Zip archives, which are read as the folders that they hold."""

import shutil
import tempfile
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from graphcat import limits
from graphcat.documents.kinds import is_archive
from graphcat.files.file import File, Problem, Unreadable, one_line
from graphcat.files.ownership import is_own_output

UNPACKED = "graphcat-archive-"  # begins the name of a folder that holds an archive's files
_LITTER = ("thumbs.db", "desktop.ini", "__macosx")
_ENCRYPTED, _UTF_8 = 0x1, 0x800  # flag bits


@dataclass(frozen=True)
class Member(File):
    """Its path is that of a temporary copy. Its name is like `archive.zip/folder/a.txt`."""


@dataclass(frozen=True)
class Uploaded(File):
    """Its path is that of a temporary copy too. Its name is the one that its sender gave."""


def safe_steps(name: str) -> list[str]:
    """The folders and the file of someone else's path, in a form that cannot lead upwards."""
    name = unicodedata.normalize("NFC", name).replace("\\", "/")
    # On Windows a colon would name a drive.
    steps = [one_line(step).replace(":", "_") for step in name.split("/")]
    return [step for step in steps if step not in ("", ".", "..")]


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _LITTER


def unpack(file: File, scratch: Path) -> list[File | Problem]:
    """The files in an archive, and in those inside it. Any other file stands for itself."""
    return list(_Unpacker(scratch).files(file, 0))


class _Unpacker:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.room = limits.FILE_BYTES  # which archives inside the archive share

    def files(self, file: File, depth: int) -> Iterator[File | Problem]:
        if not is_archive(file):
            yield file
            return
        try:
            if depth == limits.ARCHIVE_DEPTH:
                raise file.error(f"archives are nested more than {depth} deep. Unpack it.")
            members = self._members(file)
        except Unreadable as error:
            yield error.problem
            return
        for member in members:
            yield from self.files(member, depth + 1) if isinstance(member, File) else [member]

    def _members(self, file: File) -> list[File | Problem]:
        with file.open(limits.FILE_BYTES) as stream:
            try:
                archive = zipfile.ZipFile(stream)
            except Exception as error:  # a damaged directory raises all sorts
                raise file.error("the archive is corrupt or cut short. Get it again.") from error
            entries = _entries(archive)
            if not entries:
                raise file.error("the archive is empty.")
            if all(entry.flag_bits & _ENCRYPTED for _, entry in entries):
                raise file.error("the archive is encrypted. Unpack it with its password.")
            # zipfile gives no more of a member than its stated size.
            size = sum(entry.file_size for _, entry in entries)
            if size > self.room:
                limit = f"{limits.FILE_BYTES // 10**6:,} MB"
                raise file.error(f"unpacked, it is past the limit of {limit}. Unpack it yourself.")
            self.room -= size
            folder = Path(tempfile.mkdtemp(prefix=UNPACKED, dir=self.scratch))
            found = [
                _copy(archive, entry, Member(folder / name, f"{file.name}/{name}"))
                for name, entry in entries
            ]
        return [item for item in found if isinstance(item, Problem) or not is_own_output(item.path)]


def _copy(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, member: Member) -> File | Problem:
    if entry.flag_bits & _ENCRYPTED:
        return Problem(member.name, "it is encrypted. Unpack it with its password.")
    try:
        member.path.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(entry) as source, member.path.open("xb") as target:
            shutil.copyfileobj(source, target)
    except FileExistsError:
        return Problem(member.name, "the archive holds this name twice. Only the first is read.")
    except NotImplementedError:
        return Problem(member.name, "its compression method is not supported. Unpack it yourself.")
    except Exception as error:  # each compression method has its own errors
        with suppress(OSError):
            member.path.unlink()
        cause = getattr(error, "strerror", None) or "it is corrupt"
        return Problem(member.name, f"cannot be unpacked ({cause}).")
    return member


def _entries(archive: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
    """The visible files, under paths that cannot lead out of the archive."""
    entries = []
    for entry in archive.infolist():
        name = entry.filename
        if not entry.flag_bits & _UTF_8:
            with suppress(UnicodeError):  # macOS and Linux write UTF-8 without saying so
                name = name.encode("cp437").decode()
        steps = safe_steps(name)
        if steps and not name.endswith(("/", "\\")) and not any(map(is_hidden, steps)):
            entries.append(("/".join(steps), entry))
    return sorted(entries, key=lambda entry: entry[0])


def is_present(path: Path) -> bool:
    """Whether a file or folder exists, on disk or in an archive on its path."""
    found = next((step for step in (path, *path.parents) if step.exists()), path)
    if found == path or not found.is_file():
        return path.exists()
    files, folders = _listing(found, found.stat().st_mtime_ns, found.stat().st_size)
    inner = path.relative_to(found)
    return inner in folders or not files.isdisjoint((inner, *inner.parents))


@lru_cache(16)
def _listing(path: Path, *version: int) -> tuple[set[Path], set[Path]]:
    files: set[Path] = set()
    with suppress(Exception), zipfile.ZipFile(path) as archive:
        files = {Path(name) for name, _ in _entries(archive)}
    return files, {folder for file in files for folder in file.parents}
