"""Reads all of the files of one command, in their order."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from graphcat.documents.choices import Choices
from graphcat.documents.reading import origin_of, read_documents
from graphcat.documents.record import Document
from graphcat.documents.record_files import RecordFiles
from graphcat.files.file import File, Problem
from graphcat.files.tables import JSON_SUFFIXES
from graphcat.progress import Progress, counted

_REPEATS = 3  # files that get the same note each by name; the rest share one


class _Notes(Progress):
    """Passes notes on, but not the same one for thousands of files."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self.file = progress, ""
        self._files: dict[str, list[str]] = defaultdict(list)
        self.step = progress.step  # type: ignore[method-assign]

    def note(self, message: str) -> None:
        files = self._files[message.removeprefix(self.file)]
        files.append(self.file)
        if len(files) <= _REPEATS:
            self._progress.note(message)

    def close(self) -> None:
        for message, files in self._files.items():
            if rest := files[_REPEATS:]:
                others = f" and {counted(len(rest) - 1, 'file')} like it" * bool(rest[1:])
                self._progress.note(rest[0] + others + message)


def read_files(
    files: Sequence[File | Problem], choices: Choices, base: Path, progress: Progress
) -> Iterator[tuple[File | None, Document | Problem]]:
    """Each document, blank ones included, and each problem, with its file if it has one."""
    with closing(_Notes(progress)) as notes, closing(RecordFiles(choices, notes)) as pooled:
        records = [f for f in files if isinstance(f, File) and f.suffix in JSON_SUFFIXES]
        for record in records if records[1:] else ():
            pooled.offer(record, origin_of(record, base))
        pooled.learn()
        for file in files:
            if isinstance(file, Problem):
                yield None, file
                continue
            notes.file = file.name
            if file in pooled:
                yield from ((file, item) for item in pooled.documents(file))
            else:
                yield from ((file, item) for item in read_documents(file, choices, base, notes))


def read_texts(
    files: Sequence[File | Problem], choices: Choices, base: Path, skipped: list[Problem]
) -> Iterator[Document]:
    """The documents that are not blank. What cannot be read is added to `skipped`."""
    for _, item in read_files(files, choices, base, Progress()):
        if isinstance(item, Problem):
            skipped.append(item)
        elif not item.is_blank:
            yield item
