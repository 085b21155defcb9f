"""Keeps the documents that hold the texts of a user's nodes in step with those nodes."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing, nullcontext
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from graphcat.batches import batched
from graphcat.documents import Columns
from graphcat.documents.nodes import document_of, settled
from graphcat.errors import InputError, WouldLoseWork
from graphcat.files.file import Problem
from graphcat.identity.likeness import Likeness
from graphcat.identity.plan import Write
from graphcat.identity.records import Content, Sketch, Spool
from graphcat.identity.rewrites import Consent
from graphcat.progress import Progress, counted, some
from graphcat.store import documents, ingests, keywords, marker, nodes
from graphcat.store.ingests import StoredDocuments
from graphcat.store.lease import INGESTING, lease
from graphcat.workspace.connection import Connection
from graphcat.workspace.ingest import Confirm, Ingested

_SAMPLE = 500  # nodes, from which the properties' roles are settled


class _Read(NamedTuple):
    node: str
    sketch: Sketch
    offset: int  # in the spool


class NodeIngest:
    """A document follows its node through edits and a new id, and a node made anew by its id."""

    def __init__(
        self, connection: Connection, chosen: str, consent: Consent, progress: Progress
    ) -> None:
        self.connection, self.consent, self.progress = connection, consent, progress
        self.chosen, self.source = chosen, nodes.source_of(chosen)
        self.done = Ingested()
        self.unread = set[str]()  # nodes that were skipped keep their documents

    def run(
        self, columns: Columns, confirm: Confirm, *, sync: bool, reset: bool, dry_run: bool
    ) -> Ingested:
        of_tables = (columns.file, columns.only, columns.questions, columns.sheets, columns.records)
        if any(of_tables) or columns.header_row is not None:
            raise InputError(
                "Nodes are read only by --id-column, --title-column, --text-column and "
                "--id-prefix. The other choices of columns and rows are for files."
            )
        db = self.connection.open_if_any()
        remembered = nodes.remembered(db)
        if not reset and (known := remembered.get(self.source)):
            stated = {name: value for name, value in vars(columns).items() if value}
            columns = replace(Columns(**known), **stated)
        with closing(Spool()) as spool:
            columns, rows = self._read(columns, spool, is_known=self.source in remembered)
            db = db if dry_run else self.connection.open(create=True)
            with (
                lease(db, "ingest", self.progress, INGESTING)
                if db and not dry_run
                else nullcontext()
            ):
                links = nodes.links(db) if db else {}
                stored = StoredDocuments(db)
                known = {
                    s.id: s
                    for s in stored.find("ids", sorted({*links, *(row.sketch.id for row in rows)}))
                }
                pairs = self._paired(rows, known, links)
                gone = self._gone(
                    pairs, known, links, (lambda ids: True) if dry_run else confirm, sync
                )
                writes = self._writes(pairs, links, stored, spool)
                if db and not dry_run:
                    marker.note_ingest(db, [self.source], running=True)
                    documents.remove(db, [(sketch.id, sketch.bytes) for sketch in gone])
                    with self.progress.step("Storing documents", len(writes)) as advance:
                        ingests.apply(db, writes, spool, advance)
                    nodes.link(
                        db,
                        {
                            r.sketch.id: r.node
                            for r, old in pairs
                            if not old or links.get(old.id) != r.node
                        },
                    )
                    keywords.sweep(db)
                    roles = {
                        name: getattr(columns, name)
                        for name in ("id", "title", "text", "id_prefix")
                    }
                    nodes.remember(db, self.source, roles)
                    marker.note_ingest(db, [self.source], running=False)
        return self.done

    def _read(self, given: Columns, spool: Spool, *, is_known: bool) -> tuple[Columns, list[_Read]]:
        found = nodes.read(self.connection.reach(), self.chosen)
        sample = list(islice(found, _SAMPLE))
        if not sample:
            if is_known:
                return given, []
            raise InputError(f"There are no such nodes: {self.chosen}. Labels are case-sensitive.")
        columns, names = settled(given, [properties for _, properties in sample]), set[str]()
        rows, seen = list[_Read](), set[str]()
        with self.progress.step("Reading nodes") as advance:
            for node, properties in chain(sample, found):
                if node in seen:
                    raise InputError(
                        "The query returns a node twice. Gather its neighbours with collect()."
                    )
                seen.add(node)
                names.update(properties)
                d = document_of(properties, columns, self.source)
                if d.is_blank:
                    self.done.blank += 1
                elif fault := d.fault() if d.id else f"it has no '{columns.id}'.":
                    self._skip(node, d.id, fault)
                else:
                    rows.append(
                        _Read(
                            node,
                            Sketch.of(d, nodes.PLACE),
                            spool.put(Content(d.title, d.text, d.fields)),
                        )
                    )
                advance(1)
        if missing := [name for name in columns.names if name not in names]:
            raise InputError(
                f"No node has a property '{missing[0]}'. They have: {some(sorted(names), 20)}."
                + " --reset forgets the properties that were chosen before." * is_known
            )
        title = f", title from '{columns.title}'" if columns.title else ""
        self.progress.note(
            f"{self.source}: id from '{columns.id}'{title}, text from "
            f"{some([repr(c) for c in columns.text])}."
        )
        return columns, list(self._with_own_ids(rows))

    def _with_own_ids(self, rows: list[_Read]) -> Iterator[_Read]:
        times = Counter(row.sketch.id for row in rows)
        if rows and len(times) < len(rows) / 2:
            raise InputError(
                "Most of the nodes share their id with another. Choose another --id-column."
            )
        for row in rows:
            if times[row.sketch.id] > 1:
                self._skip(row.node, row.sketch.id, "another node has the same id.")
            else:
                yield row

    def _skip(self, node: str, id: str, cause: str) -> None:
        self.unread.add(node)
        self.done.skipped.append(Problem(f"The node {id[:100] or node}", cause))

    def _paired(
        self, rows: list[_Read], known: dict[str, Sketch], links: dict[str, str | None]
    ) -> list[tuple[_Read, Sketch | None]]:
        """Each node, with the stored document that is its own."""
        by_node = {node: known[id] for id, node in links.items() if node}
        followed = {by_node[row.node].id for row in rows if row.node in by_node}
        pairs = []
        for row in rows:
            own, holder = by_node.get(row.node), known.get(row.sketch.id)
            if holder and holder.id not in followed:
                node = links.get(holder.id)
                if own or (node and (holder.file != self.source or node in self.unread)):
                    if node or holder.corrected or holder.place != nodes.PLACE:
                        raise self._taken(holder)
                else:
                    own = holder
            pairs.append((row, own))
        return pairs

    def _taken(self, holder: Sketch) -> InputError:
        return InputError(
            f"The id '{holder.id}' is that of another document, from {holder.file}. Keep both with "
            "--id-prefix, or take that one out with `graphcat remove`. Nothing was changed."
        )

    def _gone(
        self,
        pairs: list[tuple[_Read, Sketch | None]],
        known: dict[str, Sketch],
        links: dict[str, str | None],
        confirm: Confirm,
        sync: bool,
    ) -> list[Sketch]:
        """Those whose node is deleted, or is no longer among these. With `sync`, all others too."""
        kept = {old.id for _, old in pairs if old}
        unseen = (
            known[id] for id, node in links.items() if id not in kept and node not in self.unread
        )
        ids = {row.sketch.id for row, _ in pairs}
        gone = [
            s
            for s in unseen
            if sync or s.file == self.source or s.id in ids or not (links[s.id] or s.corrected)
        ]
        corrected = sorted(sketch.id for sketch in gone if sketch.corrected)
        # Deleting a node asks for its answers to go, unless the graph is just being loaded again.
        if (
            corrected
            and (len(gone) > len(kept) or any(links[id] for id in corrected))
            and not confirm(corrected)
        ):
            raise WouldLoseWork(
                f"Nothing was changed, as {counted(len(gone), 'document')} would go, and with "
                f"them the answers about {some(corrected)}. Add --yes to remove them all the same."
            )
        if corrected:
            self.progress.note(f"The answers about {some(corrected)} go with their nodes.")
        self.done.removed = len(gone)
        self.done.actions += [("remove", sketch.id, "") for sketch in gone]
        return gone

    def _writes(
        self,
        pairs: list[tuple[_Read, Sketch | None]],
        links: dict[str, str | None],
        stored: StoredDocuments,
        spool: Spool,
    ) -> list[Write]:
        done, writes = self.done, []
        for row, old in pairs:
            new = row.sketch
            if not old:
                done.new += 1
                done.actions.append(("add", new.id, ""))
                writes.append(Write(None, new, row.offset))
                continue
            if old.id != new.id:
                done.moved += 1
                done.actions.append(("move", new.id, old.id))
            if (old.hash, old.row) == (new.hash, new.row):
                done.unchanged += old.id == new.id
                writes += [Write(old, new)] * ((old.id, old.source) != (new.id, new.source))
                continue
            done.changed += 1
            done.actions.append(("change", new.id, ""))
            writes.append(Write(old, new, row.offset))
        changed = [write for write in writes if write.before and write.offset is not None]
        is_same_node = {old.id: links.get(old.id) == row.node for row, old in pairs if old}
        for batch in batched(changed, weight=lambda write: write.after.bytes):
            contents = stored.contents([write.before.id for write in batch if write.before])
            for write in batch:
                assert write.before and write.offset is not None
                before, after = contents[write.before.id], spool.get(write.offset)
                write.dropped_columns = [name for name in before.fields if name not in after.fields]
                if not (is_same_node[write.before.id] or self.consent.edited):
                    write.drops_corrections = self._is_another(write.before, before, after)
        return writes

    def _is_another(self, old: Sketch, before: Content, after: Content) -> bool:
        """For a node that has only its id in common with a stored document, as far as is known."""
        texts = [f"{one.title} {one.text}"[:1000] for one in (before, after)]
        if (old.place == nodes.PLACE and not old.corrected) or Likeness(
            texts[:1], texts[1:]
        ).is_edit(*texts):
            return False
        if not self.consent.replace:
            raise WouldLoseWork(
                f"The id '{old.id}' is that of a document with a quite different text. Add "
                "--edited if it is the same, --replace to overwrite it, or --id-prefix. Nothing "
                "was changed."
            )
        return True
