"""Files that a client has sent. They lie in a temporary folder, and keep their own names."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from graphcat.digests import digest, file_sha256
from graphcat.documents.archives import Uploaded
from graphcat.documents.choices import Choices
from graphcat.documents.finding import find_files
from graphcat.documents.record import Columns
from graphcat.errors import InputError
from graphcat.files.delimited import Row
from graphcat.files.file import File, Problem, in_encoding


@dataclass(frozen=True)
class Upload:
    """A folder inside one whose name begins with `UNPACKED`, so that no table can lead out."""

    folder: Path

    @property
    def paths(self) -> list[Path]:
        """The files and folders as they were chosen."""
        return sorted(self.folder.iterdir())

    def place(self) -> str:
        """Files of one name may have come from anywhere, so each content is a place of its own.

        An ingest then takes them for the stored ones only where the documents bear that out.
        """
        paths = sorted(filter(Path.is_file, self.folder.rglob("*")))
        sums = [(path.relative_to(self.folder).as_posix(), file_sha256(path)) for path in paths]
        return f"upload {digest(sums)}"

    @contextmanager
    def files(self, columns: Columns) -> Iterator[list[File | Problem]]:
        if not self.paths:
            raise InputError("The upload holds no file.")
        with find_files(self.paths, columns) as found:
            yield in_encoding(list(map(self._named, found)), columns.encoding)

    def only_file(self, encoding: str | None = None) -> File:
        paths = self.paths
        if len(paths) != 1 or not paths[0].is_file():
            raise InputError("A list of topics is one file.")
        return File(paths[0], paths[0].name).in_encoding(encoding)

    def _named(self, item: File | Problem) -> File | Problem:
        def own(name: str) -> str:
            return name.removeprefix(f"{self.folder}{os.sep}").replace(os.sep, "/")

        if isinstance(item, Problem):
            return Problem(own(item.place), item.cause)
        return Uploaded(item.path, own(item.name))


@dataclass
class UploadChoices(Choices):
    """What was said of a file by its name holds only for the same content under that name."""

    place: str = ""

    def header_row(self, file: str, head: Sequence[Row]) -> int | None:
        return super().header_row(digest(self.place, file), head)

    def sheets(self, file: str, headers: Mapping[str, Sequence[str]]) -> Sequence[str]:
        return super().sheets(digest(self.place, file), headers)

    def for_table(self, file: str, header: Sequence[str]) -> Columns:
        return super().for_table(digest(self.place, file), header)
