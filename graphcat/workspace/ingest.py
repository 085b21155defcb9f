"""Reads files, plans what they change, and only then writes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from graphcat.batches import batched
from graphcat.documents import Columns, Document
from graphcat.documents.choices import Choices
from graphcat.documents.finding import STANDARD_INPUT, find_files, relative_name, require_paths
from graphcat.documents.many import read_files
from graphcat.documents.reading import nothing_read, origin_of
from graphcat.errors import WouldLoseWork
from graphcat.files.file import File, Problem, in_encoding
from graphcat.identity.appending import new_rows
from graphcat.identity.catalog import Catalog, is_under
from graphcat.identity.plan import Plan, Write, plan_ingest
from graphcat.identity.records import Incoming, Sketch, Slot, Spool
from graphcat.identity.rewrites import Consent
from graphcat.progress import Progress, counted, some
from graphcat.store import documents, ingests, keywords, marker, taxonomies
from graphcat.store.database import Database
from graphcat.store.ingests import StoredDocuments
from graphcat.store.lease import INGESTING, lease
from graphcat.workers import HERE, Workers
from graphcat.workspace.connection import Connection
from graphcat.workspace.read_rows import ReadRows
from graphcat.workspace.source_rows import SourceRows, remove_rows

_PART = 10_000  # rows

Confirm = Callable[[list[str]], bool]


@dataclass
class Ingested:
    new: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0
    moved: int = 0  # to another id
    blank: int = 0  # rows with no title and no text
    skipped: list[Problem] = field(default_factory=list)
    # Each document's fate: "add", "change", "move" or "remove"; its id; and its id before a move.
    actions: list[tuple[str, str, str]] = field(default_factory=list, repr=False)


@dataclass(frozen=True)
class Request:
    paths: Sequence[str | Path]
    columns: Columns
    consent: Consent
    sync: Confirm | None  # is asked before corrected documents, or most of a source, are removed
    dry_run: bool = False
    reset: bool = False
    ignore: Sequence[str | Path] = ()
    workers: Workers = HERE
    offer: Callable[[Document | None], None] | None = None  # see `HeadStart.offer`


def stored_choices(db: Database | None, columns: Columns) -> Choices:
    return Choices.load(columns, marker.marker_of(db).tables)


def ingest(connection: Connection, request: Request, progress: Progress) -> Ingested:
    require_paths(request.paths)
    connection.expect(request.paths)
    # A new workspace has nothing to say about the files, so they need not wait for it.
    db = None if not request.dry_run and connection.begin() else connection.open_if_any()
    ignored = list(map(Path, request.ignore))
    ignored += [connection.base / t.file for t in (taxonomies.listed(db) if db else {}).values()]
    with find_files(request.paths, request.columns, ignored) as files, closing(Spool()) as spool:
        files = in_encoding(files, request.columns.encoding)
        return _Ingest(db, connection, request, spool, progress).run(files)


def ingest_given(
    connection: Connection, given: Sequence[Document], consent: Consent, progress: Progress
) -> tuple[Ingested, list[str]]:
    """For a caller that holds the lease. Also gives the id under which each one is stored."""
    db, request = connection.open(create=True), Request((), Columns(), consent, None)
    with closing(Spool()) as spool:
        return _Ingest(db, connection, request, spool, progress).add(db, given)


def remove(db: Database, ids: Sequence[str], progress: Progress) -> None:
    with lease(db, "remove", progress, INGESTING), remove_rows(db, ids) as others:
        documents.require(db, others)
        documents.remove(db, [(d.id, d.bytes) for d in StoredDocuments(db).find("ids", ids)])
    keywords.sweep(db)


def ingest_files(
    connection: Connection,
    request: Request,
    files: Sequence[File | Problem],
    choices: Choices,
    progress: Progress,
) -> Ingested:
    """For a caller that has found the files, and the choices, itself."""
    with closing(Spool()) as spool:
        db = connection.open(create=True)
        return _Ingest(db, connection, request, spool, progress).run(files, choices)


class _Ingest:
    def __init__(
        self,
        db: Database | None,
        connection: Connection,
        request: Request,
        spool: Spool,
        progress: Progress,
    ) -> None:
        self.db, self.request, self.spool, self.progress = db, request, spool, progress
        self.connection = connection
        self.base, self.place = connection.base, connection.place
        self.stored = StoredDocuments(db)
        self.source_rows = SourceRows(self.place, spool)
        self.read = ReadRows(self.place, spool, self.source_rows)
        self.skipped: list[Problem] = []
        self.doubtful: set[str] = set()  # files and folders that could not be read in full
        given = (Path(p).resolve() if Path(p).is_dir() else Path(p) for p in request.paths)
        self.roots = [
            STANDARD_INPUT if str(p) == "-" else relative_name(p, self.base) for p in given
        ]

    def run(self, files: Sequence[File | Problem], choices: Choices | None = None) -> Ingested:
        request = self.request
        choices = choices or stored_choices(self.db, request.columns)
        choices.reset, choices.stored_texts = request.reset, self.stored.openings
        choices.replacing, choices.base = request.consent.replace, self.base
        remembered = choices.saved()
        self._read(files, choices)
        if db := None if request.dry_run else self.db or self.connection.open(create=True):
            self.db = db
        with lease(db, "ingest", self.progress, INGESTING) if db else nullcontext():
            has_documents = self.db and documents.any_stored(self.db)
            self.stored = StoredDocuments(self.db if has_documents else None)
            done = (db and self._append(db)) or self._plan_and_apply(db)
            if db and choices.saved() != remembered:
                marker.note(db, tables=choices.saved())
        return done

    def _plan_and_apply(self, db: Database | None) -> Ingested:
        request, rows = self.request, list(self.read.rows())
        catalog = Catalog(self.stored, self.spool, self.base, self.place)
        plan = plan_ingest(catalog, rows, self.roots, request.consent)
        self._skip_unmatched(plan)
        if len(plan.unmatched) == len(rows) and (self.skipped or not request.sync):
            raise nothing_read(request.paths, self.skipped)
        gone = self._gone(catalog, request.sync) if request.sync else []
        if db:
            with self._noted(db):
                self._apply(db, plan, gone)
                self.source_rows.place(db, catalog.slots)
                synced = self.roots if request.sync else []
                self.source_rows.store(db, plan.unmatched, self.doubtful, synced)
        return self._summary(plan, {sketch.id for sketch in gone})

    def _append(self, db: Database) -> Ingested | None:
        """Stores many rows a part at a time, if all that they do is to add documents."""
        if len(self.read) <= _PART or self.request.sync:
            return None
        with self.progress.step("Comparing with what is stored"):
            is_new = new_rows(self.stored, batched(self.read.rows(placed=False), _PART))
        if not is_new or all(row.is_blank for row in self.read.rows(placed=False)):
            return None
        plan = Plan()
        with self._noted(db), self.progress.step("Storing documents", sum(is_new)) as advance:
            for part in batched(zip(self.read.rows(), is_new, strict=True), _PART):
                plan.unmatched += (row for row, _ in part if row.is_blank)
                filled = {row: new for row, new in part if not row.is_blank}
                writes = [Write(None, row.sketch, row.offset) for row in filled if filled[row]]
                ingests.apply(db, writes, self.spool, advance)
                slots = [Slot(None if filled[r] else r.sketch, r.sketch, [r]) for r in filled]
                self.source_rows.place(db, slots)
                self.source_rows.detach(filled)
                plan.new += (write.after.id for write in writes)
                plan.unchanged += len(filled) - len(writes)
            self.source_rows.store(db, plan.unmatched, self.doubtful, ())
        return self._summary(plan, set())

    def add(self, db: Database, given: Sequence[Document]) -> tuple[Ingested, list[str]]:
        for document in given:
            self.read.append(document)
        rows = list(self.read.rows())
        catalog = Catalog(self.stored, self.spool, self.base, self.place)
        # A table's rows must stand together. Those without text come first, and claim their ids.
        order = {layout: n for n, layout in enumerate(dict.fromkeys(row.layout for row in rows))}
        tables = sorted(rows, key=lambda row: (not row.is_blank, order[row.layout]))
        plan = plan_ingest(catalog, tables, [], self.request.consent)
        self._apply(db, plan, [])
        self.source_rows.place(db, catalog.slots)
        self.source_rows.store(db, plan.unmatched, (), ())
        if any(write.before and write.before.hash != write.after.hash for write in plan.writes):
            keywords.sweep(db)
        ids = {row: slot.now.id for slot in catalog.slots for row in slot.updates}
        return self._summary(plan, set()), [ids.get(row, row.sketch.id) for row in rows]

    def _read(self, files: Sequence[File | Problem], choices: Choices) -> None:
        is_first = not (self.db and (documents.any_stored(self.db) or taxonomies.listed(self.db)))
        offer = (is_first and self.request.offer) or (lambda document: None)
        with self.progress.step("Reading documents") as advance:
            for file, item in read_files(
                files, choices, self.base, self.progress, self.request.workers
            ):
                if not isinstance(item, Problem):
                    self.read.append(item)
                    offer(item)
                    advance(1)
                    continue
                self.skipped.append(item)
                unread = file or File(Path(item.place), item.place)
                self.doubtful.add(origin_of(unread, self.base))
        offer(None)

    def _skip_unmatched(self, plan: Plan) -> None:
        for row in plan.unmatched:
            if row.layout and not _is_blank_answer(row):
                cause = f"the row '{row.sketch.id}' has no text, and no such document is stored."
                self.skipped.append(Problem(row.layout.name, cause))

    def _gone(self, catalog: Catalog, confirm: Confirm) -> list[Sketch]:
        """The stored documents from these paths that the ingest has not seen."""
        gone: dict[str, Sketch] = {}
        doubts, spared = [], set[str]()
        for root in self.roots:
            known = [(s, s.stored) for s in catalog.under(root, self.place) if s.stored]
            missing: dict[str, Sketch] = {}
            for slot, stored in known:
                if not slot.updates:
                    unread = {name for name in self.doubtful if is_under(slot.now.file, name)}
                    spared |= unread
                    missing |= {} if unread else {stored.id: stored}
            if 2 * len(missing) > len(known):
                doubts.append(
                    f"{len(missing):,} of the {len(known):,} documents from {root} are gone"
                )
            gone |= missing
        if spared:
            self.progress.note(
                f"--sync removes nothing from {some(sorted(spared))}, as it was not read in full."
            )
        corrected = sorted(id for id, sketch in gone.items() if sketch.corrected)
        asked = sorted(gone) if doubts else corrected
        doubts += [f"corrections would go with {some(corrected)}"] * bool(corrected)
        if doubts:
            reasons = ", and ".join(doubts)
            if self.request.dry_run:
                self.progress.note(f"--sync will need --yes, as {reasons}.")
            elif not confirm(asked):
                raise WouldLoseWork(
                    f"Nothing was changed, as {reasons}. Add --yes to remove them all the same."
                )
        return list(gone.values())

    @contextmanager
    def _noted(self, db: Database) -> Iterator[None]:
        """`status` reports the ingest as unfinished until it ends."""
        marker.note_ingest(db, self.roots, running=True)
        yield
        keywords.sweep(db)
        marker.note_ingest(db, self.roots, running=False)

    def _apply(self, db: Database, plan: Plan, gone: list[Sketch]) -> None:
        removed = {sketch.id for sketch in gone}
        writes = [w for w in plan.writes if not (w.before and w.before.id in removed)]
        documents.remove(db, [(sketch.id, sketch.bytes) for sketch in gone])
        with self.progress.step("Storing documents", len(writes)) as advance:
            ingests.apply(db, writes, self.spool, advance)

    def _summary(self, plan: Plan, gone: set[str]) -> Ingested:
        if dropped := sorted(write.after.id for write in plan.writes if write.drops_corrections):
            verb = "would go" if self.request.dry_run else "went"
            self.progress.note(
                f"The corrections of {counted(len(dropped), 'document')} {verb} with the texts "
                f"that they were made for: {some(dropped)}."
            )
        moved = [("move", new, old) for old, new in plan.moved if old not in gone]
        fates = {"add": plan.new, "change": plan.changed, "remove": sorted(gone)}
        return Ingested(
            len(plan.new),
            len(plan.changed),
            plan.unchanged,
            len(gone),
            len(moved),
            sum(map(_is_blank_answer, plan.unmatched)),
            self.skipped,
            moved + [(action, id, "") for action, ids in fates.items() for id in ids],
        )


def _is_blank_answer(row: Incoming) -> bool:
    """In a table that only adds columns, a row without a document is a fault."""
    return row.is_blank and bool(row.layout and not row.layout.adds_columns)
