"""Has workers read the files that are one document each. A file travels as its bytes."""

import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from graphcat import limits
from graphcat.batches import batched
from graphcat.documents.kinds import recognise
from graphcat.documents.record import Content
from graphcat.documents.whole import is_whole, read_whole
from graphcat.files.file import File, Problem, Unreadable
from graphcat.workers import Workers

_AT_ONCE = 50  # files
_COST = 8  # of reading a byte, against storing one; so a scan makes a batch of its own
_READING = threading.Lock()  # PDFium must not be used by two threads at once


@dataclass
class WasRead:
    content: Content | Problem
    guessed_encoding: str | None = None

    def whole(self, file: File) -> Content:
        """Takes the place of `read_whole`."""
        if isinstance(self.content, Problem):
            raise Unreadable(self.content.place, self.content.cause)
        return self.content


Parcel = tuple[File, bytes]


def read_elsewhere(
    files: Sequence[File | Problem], is_heading: Callable[[str], bool], workers: Workers
) -> Iterator[WasRead | None]:
    """One item for each file. With None it is read here, as a table is."""
    parcels = map(partial(_parcel, is_heading), files)
    batches = batched(parcels, _AT_ONCE, lambda parcel: _COST * len(parcel[1]) if parcel else 0)
    for _, found in workers.map(_read_all, ((None, batch) for batch in batches)):
        yield from found


def _parcel(is_heading: Callable[[str], bool], file: File | Problem) -> Parcel | None:
    with suppress(Unreadable, OSError):  # its reader says what is wrong
        if isinstance(file, File) and is_whole(file := recognise(file, is_heading)):
            is_allowed = file.path.stat().st_size <= limits.WHOLE_FILE_BYTES
            # The client's paths may be of a kind that a worker's system cannot make.
            sent = replace(file, path=PurePosixPath(file.path.name))  # type: ignore[arg-type]
            return (sent, file.path.read_bytes()) if is_allowed else None
    return None


def _read_all(parcels: list[Parcel | None]) -> list[WasRead | None]:
    return [parcel and _read(*parcel) for parcel in parcels]


def _read(file: File, data: bytes) -> WasRead:
    with _READING, tempfile.TemporaryDirectory() as folder:
        file = replace(file, path=Path(folder, file.path.name))
        file.path.write_bytes(data)
        try:
            return WasRead(read_whole(file), file.guessed_encoding)
        except Unreadable as error:
            return WasRead(error.problem)
