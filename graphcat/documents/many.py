"""Reads all of the files of one command, in their order."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

from graphcat.documents.choices import Choices
from graphcat.documents.columns import is_heading
from graphcat.documents.finding import STANDARD_INPUT
from graphcat.documents.parcels import WasRead, read_elsewhere
from graphcat.documents.reading import origin_of, read_documents
from graphcat.documents.record import Document
from graphcat.documents.record_files import RecordFiles
from graphcat.documents.whole import read_whole
from graphcat.files.file import File, Problem, Unreadable
from graphcat.files.tables import JSON_SUFFIXES
from graphcat.progress import Progress, counted
from graphcat.workers import HERE, Workers

_REPEATS = 3  # files that get the same note each by name; the rest share one


class _Notes(Progress):
    """Passes notes on, but not the same one for thousands of files."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self.file = progress, ""
        self._files: dict[str, list[str]] = defaultdict(list)
        self._guessed: dict[str, list[str]] = defaultdict(list)  # files, by their encoding
        self.step = progress.step  # type: ignore[method-assign]

    def note(self, message: str) -> None:
        files = self._files[message.removeprefix(self.file)]
        files.append(self.file)
        if len(files) <= _REPEATS:
            self._progress.note(message)

    def was_read(self, file: File) -> None:
        self.guessed(file.guessed_encoding)

    def guessed(self, encoding: str | None) -> None:
        if encoding:
            self._guessed[encoding].append(self.file)

    def close(self) -> None:
        if guesses := [f"{name} for {_named(files)}" for name, files in self._guessed.items()]:
            remedy = "If letters look wrong, give --encoding."
            self._progress.note(f"Guessed the encoding: {'; '.join(guesses)}. {remedy}")
        for message, files in self._files.items():
            if rest := files[_REPEATS:]:
                self._progress.note(_named(rest) + message)


def _named(files: Sequence[str]) -> str:
    return files[0] + f" and {counted(len(files) - 1, 'file')} like it" * bool(files[1:])


def _as_before(
    files: Sequence[File | Problem], choices: Choices, base: Path, progress: Progress
) -> Sequence[File | Problem]:
    """The files, each in the encoding that was given for it before."""
    if not (choices.openings or choices.given.encoding or choices.given.records):
        return files
    origins = {
        f: origin_of(f, base) for f in files if isinstance(f, File) and f.name != STANDARD_INPUT
    }
    recalled = choices.recall(list(origins.values()))
    used: dict[str, list[str]] = defaultdict(list)

    def reopened(file: File) -> File:
        options = dict(recalled.get(origins.get(file, ""), {}))
        with suppress(Unreadable):  # its reader says what is wrong
            # A file that has since been saved in UTF-8 would be garbled.
            if "encoding" in options and file.is_unicode and options["encoding"][:3] != "utf":
                del options["encoding"]
        if options:
            flags = (word for name, value in options.items() for word in (f"--{name}", value))
            used[shlex.join(flags)].append(file.name)
        return file.in_encoding(options.get("encoding"))

    files = [reopened(file) if isinstance(file, File) else file for file in files]
    for flags, names in used.items():
        progress.note(f"{_named(names)}: using {flags}, as before. Forget that with --reset.")
    return files


def read_files(
    files: Sequence[File | Problem],
    choices: Choices,
    base: Path,
    progress: Progress,
    workers: Workers = HERE,
) -> Iterator[tuple[File | None, Document | Problem]]:
    """Each document, blank ones included, and each problem, with its file if it has one."""
    files = _as_before(files, choices, base, progress)
    with closing(_Notes(progress)) as notes, closing(RecordFiles(choices, notes)) as pooled:
        records = [f for f in files if isinstance(f, File) and f.suffix in JSON_SUFFIXES]
        for record in records if records[1:] else ():
            pooled.offer(record, origin_of(record, base))
        pooled.learn()
        elsewhere: Iterable[WasRead | None] = [None] * len(files)
        if workers.are_remote:
            headings = choices.headings
            elsewhere = read_elsewhere(files, lambda key: is_heading(key, headings), workers)
        for file, read in zip(files, elsewhere, strict=True):
            if isinstance(file, Problem):
                yield None, file
                continue
            notes.file = file.name
            if file in pooled:
                yield from ((file, item) for item in pooled.documents(file))
                notes.was_read(file)
            else:
                whole = read.whole if read else read_whole
                items = read_documents(file, choices, base, notes, notes.was_read, whole)
                yield from ((file, item) for item in items)
                notes.guessed(read.guessed_encoding if read else None)


def read_texts(
    files: Sequence[File | Problem], choices: Choices, base: Path, skipped: list[Problem]
) -> Iterator[Document]:
    """The documents that are not blank. What cannot be read is added to `skipped`."""
    for _, item in read_files(files, choices, base, Progress()):
        if isinstance(item, Problem):
            skipped.append(item)
        elif not item.is_blank:
            yield item
