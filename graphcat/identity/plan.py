"""All that an ingest would add, change, move and remove."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice

from graphcat.batches import batched
from graphcat.documents import Document
from graphcat.errors import WouldLoseWork
from graphcat.identity.catalog import Catalog, is_under
from graphcat.identity.files import plan_files
from graphcat.identity.folders import follow_folders, follow_places
from graphcat.identity.records import Content, Incoming, Sketch, Slot
from graphcat.identity.rewrites import Consent
from graphcat.identity.tables import TablePlanner
from graphcat.progress import some


@dataclass(slots=True)
class Write:
    before: Sketch | None
    after: Sketch
    offset: int | None = None  # of its content in the spool, unless that stays as it is
    dropped_columns: Sequence[str] = ()
    drops_corrections: bool = False

    @property
    def matters(self) -> bool:
        before = self.before and self.before._replace(bytes=self.after.bytes, corrected=False)
        return self.offset is not None or before != self.after._replace(corrected=False)


@dataclass
class Plan:
    writes: list[Write] = field(default_factory=list)
    new: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    moved: list[tuple[str, str]] = field(default_factory=list)  # ids, before and after
    unchanged: int = 0
    unmatched: list[Incoming] = field(default_factory=list)  # rows that give no document


def plan_ingest(
    catalog: Catalog, rows: Sequence[Incoming], roots: Sequence[str], consent: Consent
) -> Plan:
    """Where two tables hold the same document, the later one's row wins."""
    catalog.fetch("files", (row.sketch.file for row in rows))
    catalog.fetch("ids", (r.sketch.id for r in rows if r.sketch.id not in catalog.by_id))
    catalog.fetch("bodies", (row.sketch.body for row in rows if not _is_known(catalog, row)))
    if any(place != catalog.place for place, _ in catalog.by_source):
        for root in roots:
            follow_places(catalog, root, [r for r in rows if is_under(r.sketch.file, root)])
    follow_folders(catalog, [row for row in rows if not _is_known(catalog, row)])
    plan = Plan()
    if files := [row for row in rows if not row.layout]:
        plan_files(catalog, files, roots, consent)
    tables = (list(t) for _, t in groupby((r for r in rows if r.layout), lambda row: row.layout))
    with_rivals = ((table, _rivals(catalog, table)) for table in tables)
    for batch in batched(with_rivals, weight=lambda pair: sum(s.now.bytes for s in pair[1])):
        catalog.read_ahead(slot for _, rivals in batch for slot in rivals)
        for table, _ in batch:
            plan.unmatched += TablePlanner(catalog, table, consent).plan()
    _settle(catalog, plan, consent)
    return plan


def _rivals(catalog: Catalog, table: Sequence[Incoming]) -> list[Slot]:
    """The documents that a table of one changed row will be compared with."""
    if table[1:] or _is_known(catalog, table[0]):
        return []
    sketch = table[0].sketch
    holder = [catalog.by_id[sketch.id]] if sketch.id in catalog.by_id else []
    return holder or list(islice(catalog.by_source[sketch.source], 1))


def _is_known(catalog: Catalog, row: Incoming) -> bool:
    """Whether it is stored just so. A blank row has no text to look for."""
    slot = catalog.by_id.get(row.sketch.id)
    return row.is_blank or bool(slot and _same(slot.now, row.sketch))


def _same(one: Sketch, other: Sketch) -> bool:
    return (one.source, one.hash, one.row) == (other.source, other.hash, other.row)


def _settle(catalog: Catalog, plan: Plan, consent: Consent) -> None:
    unsure = []
    for slot in catalog.slots:
        before, after, updates = slot.stored, slot.now, slot.updates
        if before and before.id != after.id:
            plan.moved.append((before.id, after.id))
        if not before and len(updates) == 1:
            plan.new.append(after.id)
            plan.writes.append(Write(None, after, updates[0].offset))
        elif before and all(
            (r.sketch.hash, r.sketch.row) == (before.hash, before.row) for r in updates
        ):
            plan.unchanged += bool(updates) and before.id == after.id
            plan.writes.append(Write(before, after))
        else:
            unsure.append(slot)
    for slot, old, new in catalog.contents(unsure):
        plan.writes.append(_write(catalog, slot, old, new, consent))
        if not slot.stored:
            plan.new.append(slot.now.id)
        elif old != new:
            plan.changed.append(slot.now.id)
        else:
            plan.unchanged += slot.stored.id == slot.now.id
    plan.writes = [write for write in plan.writes if write.matters]
    lost = sorted(write.after.id for write in plan.writes if write.drops_corrections)
    if lost and not consent.replace:
        raise WouldLoseWork(
            f"The corrections of {some(lost)} were made for quite different texts. Add --edited to "
            "keep them with the new texts, or --replace to drop them. Nothing was changed."
        )


def _write(
    catalog: Catalog, slot: Slot, old: Content | None, new: Content, consent: Consent
) -> Write:
    theirs = [n for n, value in new.fields.items() if new.additions.get(n, value) != value]
    if theirs and not consent.replace:
        raise WouldLoseWork(
            f"The column '{theirs[0]}' would overwrite a property of that name that was set on "
            f"{slot.now.id} in Cypher. Rename one, or add --replace. Nothing was changed."
        )
    now, before = slot.now, slot.stored
    document = Document(now.id, new.title, new.text, new.fields, now.file, now.naming)
    after = Sketch.of(document, now.place)._replace(cells=now.cells)
    if old is None or before is None or old != new:
        lost = bool(before and before.corrected and slot.rewritten and before.hash != after.hash)
        dropped = [name for name in (old.fields if old else ()) if name not in new.fields]
        return Write(before, after, catalog.spool.put(new), dropped, lost)
    return Write(before, after)
