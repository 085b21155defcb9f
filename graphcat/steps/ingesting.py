"""Reads files into the store."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from graphcat.documents import Columns, Document
from graphcat.documents.finding import STANDARD_INPUT, relative_name
from graphcat.documents.reading import origin_of, read_documents
from graphcat.documents.rows import Rows
from graphcat.errors import InputError, WouldLoseWork
from graphcat.files.file import File, Problem
from graphcat.progress import Progress, counted, some
from graphcat.store import documents, keywords
from graphcat.store.database import Database
from graphcat.store.documents import BATCH, BATCH_CHARACTERS

_OPENING = 600  # characters compared to tell an edited text from an unrelated one
_COMPARED = 500  # shared ids that are enough to tell
_RELATED = 0.4  # the least share of the shorter text's words that an edit keeps
_EDITS = 5  # in the same file, fewer rewritten rows than this are taken to be edits

Confirm = Callable[[list[str]], bool]


@dataclass
class Ingested:
    new: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0
    skipped: list[Problem] = field(default_factory=list)


def nothing_read(paths: Sequence[str | Path], skipped: Sequence[Problem]) -> InputError:
    if not skipped:
        return InputError(f"No documents found in {some(list(map(str, paths)))}. Check the path.")
    more = f" ({counted(len(skipped) - 1, 'more problem')})" if skipped[1:] else ""
    return InputError(f"{skipped[0]}{more}")


class Ingest:
    def __init__(
        self, db: Database, base: Path, columns: Columns, replace: bool, progress: Progress
    ) -> None:
        self.db, self.base, self.columns = db, base, columns
        self.replace, self.progress = replace, progress
        self.counts = Counter[str]()
        self.waiting: list[Document] = []
        self.waiting_characters = 0
        self.seen: set[str] = set()
        self.skipped: list[Problem] = []
        self.doubtful: set[str] = set()  # files and folders that could not be read in full

    def run(
        self, paths: Sequence[str | Path], files: Sequence[File | Problem], sync: Confirm | None
    ) -> Ingested:
        """With `sync`, documents that have gone are removed; it is asked about corrected ones."""
        given = [Path(path).resolve() if Path(path).is_dir() else Path(path) for path in paths]
        roots = [relative_name(path, self.base) for path in given]
        with self._noted(roots):
            with self.progress.step("Reading files", len(files)) as advance:
                # Last first: where two exports share an id, the later one's row is kept.
                for file in reversed(files):
                    self._read(file)
                    advance(1)
                self._flush()
            self.skipped.sort(key=lambda problem: problem.place.partition(", line ")[0])
            if not self.counts and (self.skipped or not sync):
                raise nothing_read(paths, self.skipped)
            if sync:
                self._sync(roots, sync)
        return Ingested(**self.counts, skipped=self.skipped)

    @contextmanager
    def _noted(self, roots: list[str]) -> Iterator[None]:
        """`status` reports the ingest as unfinished, unless it ends or refuses its input."""
        self.db.write("note_ingest", paths=roots, running=True)
        try:
            yield
        except (InputError, WouldLoseWork):
            self._finish(roots)
            raise
        self._finish(roots)

    def _finish(self, roots: list[str]) -> None:
        keywords.sweep(self.db)
        self.db.write("note_ingest", paths=roots, running=False)

    def _read(self, file: File | Problem) -> None:
        if isinstance(file, Problem):
            self.skipped.append(file)
            self.doubtful.add(relative_name(Path(file.place), self.base))
            return
        repeated = 0
        for item in read_documents(file, self.columns, self.base, self._table):
            if isinstance(item, Problem):
                self.skipped.append(item)
                self.doubtful.add(origin_of(file, self.base))
            elif item.id in self.seen:
                repeated += 1
            else:
                self.seen.add(item.id)
                self.waiting.append(item)
                self.waiting_characters += len(item.text)
                if len(self.waiting) >= BATCH or self.waiting_characters >= BATCH_CHARACTERS:
                    self._flush()
        if repeated:
            self.progress.note(f"{file.name}: a later file replaces {counted(repeated, 'row')}.")

    def _flush(self) -> None:
        if self.waiting:
            self.counts += documents.write(self.db, self.waiting)
            self.waiting, self.waiting_characters = [], 0

    def _table(self, rows: Rows) -> Iterator[Document | Problem]:
        if rows.roles.id and not self.replace:
            self._flush()
            self._refuse_if_unrelated(rows)
        for note in rows.notes():
            self.progress.note(note)
        with self.progress.step(f"Storing {rows.file.path.name}", len(rows)) as advance:
            for item in rows.documents():
                yield item
                advance(1)

    def _refuse_if_unrelated(self, rows: Rows) -> None:
        """Two files that both number their rows from 1 must not overwrite each other."""
        shared, unrelated = 0, Counter[str]()
        for batch in documents.batched(_openings(rows)):
            openings = dict(batch)
            for old in self.db.read("document_openings", ids=list(openings), length=_OPENING):
                shared += 1
                if not _are_related(f"{old['title']} {old['text']}", openings[old["id"]]):
                    unrelated[old["file"]] += 1
            if shared >= _COMPARED:
                break
        if 2 * unrelated.total() > shared:
            other = unrelated.most_common(1)[0][0]
            if other != rows.origin or other == STANDARD_INPUT or shared >= _EDITS:
                raise rows.file.error(
                    f"its ids are those of quite different documents from {other}. Keep both "
                    "with --id-prefix, or overwrite them with --replace."
                )

    def _sync(self, roots: list[str], confirm: Confirm) -> None:
        def located(name: str) -> Path:
            return Path(os.path.normpath(self.base.resolve() / name))

        synced, doubtful = set(map(located, roots)), set(map(located, self.doubtful))
        gone = [
            id
            for row in self.db.read("document_files")
            if row["file"] != STANDARD_INPUT
            and _is_under(located(row["file"]), synced)
            and not _is_under(located(row["file"]), doubtful)
            for id in row["ids"]
            if id not in self.seen
        ]
        corrected = sorted(row["id"] for row in self.db.read("corrected_documents", ids=gone))
        if corrected and not confirm(corrected):
            raise WouldLoseWork(
                f"--sync removed nothing, as corrections would go with {some(corrected)}. "
                "Add --yes to remove them all the same."
            )
        documents.remove(self.db, gone)
        self.counts["removed"] = len(gone)


def _openings(rows: Rows) -> Iterator[tuple[str, str]]:
    for item in rows.identified():
        if not isinstance(item, Problem):
            title, text = rows.roles.content(item[1][1])
            yield item[0], f"{title} {text[:_OPENING]}"


def _are_related(old: str, new: str) -> bool:
    # Short words are left out where there are others, as any two texts share those.
    before, after = (
        set(re.findall(r"\w{4,}", text.lower()) or text.lower().split()) for text in (old, new)
    )
    return len(before & after) >= _RELATED * min(len(before), len(after))


def _is_under(path: Path, roots: set[Path]) -> bool:
    return not roots.isdisjoint([path, *path.parents])
