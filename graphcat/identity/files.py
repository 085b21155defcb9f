"""Which known document each whole file is."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Sequence

from graphcat.identity.catalog import Catalog
from graphcat.identity.pairing import Pairing
from graphcat.identity.records import Incoming, Slot
from graphcat.identity.rewrites import Consent, judge_rewrites

_SMALL = 20_000  # documents; in a larger store only the given paths are searched


def plan_files(
    catalog: Catalog, rows: Sequence[Incoming], roots: Sequence[str], consent: Consent
) -> None:
    """A file is known by its text before its name, as names may be changed or swapped."""
    holders = _whole(slot for row in rows for slot in catalog.by_source[row.sketch.source])
    pairing = Pairing(catalog, rows, holders)
    pairing.by(lambda sketch: (sketch.file, sketch.body))
    copies = _whole(slot for row in pairing.rows for slot in catalog.by_body[row.sketch.body])
    pairing.slots |= {slot: None for slot in copies if catalog.is_gone(slot.now.source)}
    pairing.by(lambda sketch: (posixpath.basename(sketch.file), sketch.body))
    pairing.by(lambda sketch: sketch.body)
    if pairing.rows:
        # A file that was both renamed and edited may have come from anywhere.
        searched = [".."] if catalog.stored.size() < _SMALL else roots
        near = _whole(slot for root in searched for slot in catalog.under(root, catalog.place))
        taken = {pair.slot for pair in pairing.pairs}
        pairing.slots |= {s: None for s in near if s not in taken and catalog.is_gone(s.now.source)}
        pairing.by_similar_text(rows, strictly=len(pairing.rows) > len(taken))
    same, named = pairing.pairs, filter(_has_its_files_name, pairing.slots)
    by_name = Pairing(catalog, pairing.rows, () if _are_shuffled(catalog, pairing) else named)
    by_name.by(lambda sketch: sketch.file)
    agreeing = Counter({("", ""): len(same)})
    edited = judge_rewrites(catalog, ", ".join(roots), by_name.pairs, agreeing, rows, consent)
    _enter(catalog, rows, {pair.row: pair.slot for pair in (*same, *edited)})


def _whole(slots: Iterable[Slot]) -> list[Slot]:
    return [slot for slot in slots if slot.now.naming == "path"]


def _are_shuffled(catalog: Catalog, pairing: Pairing) -> bool:
    """Whether a text has taken another's file name, or has left its own to another."""
    moved = [pair for pair in pairing.pairs if pair.row.sketch.file != pair.slot.now.file]
    names = {row.sketch.file for row in pairing.rows}
    return any(catalog.by_source[p.row.sketch.source] or p.slot.now.file in names for p in moved)


def _has_its_files_name(slot: Slot) -> bool:
    """One that has lost its name to another text is known by its own text alone."""
    return bool(slot.stored and slot.stored.id.endswith(slot.stored.file))


def _enter(catalog: Catalog, rows: Sequence[Incoming], pairs: dict[Incoming, Slot]) -> None:
    def keeps_id(row: Incoming) -> bool:
        stored = pairs[row].stored if row in pairs else None
        prefixed = row.sketch.id != row.sketch.file
        return bool(
            stored
            and stored.file == row.sketch.file
            and stored.id.endswith(row.sketch.id if prefixed else row.sketch.file)
        )

    moving = [row for row in rows if not keeps_id(row)]
    leaving = {pairs[row] for row in moving if row in pairs}
    for row in moving:
        holder = catalog.by_id.get(row.sketch.id)
        if holder and (holder in leaving or holder.now.source == row.sketch.source):
            catalog.change(holder, id=catalog.free_id(holder.now.hash))
    for row, slot in pairs.items():
        catalog.update(slot, row)
    # The same path may have been ingested from an unrelated folder.
    longer = {row: f"{catalog.base.name}/{row.sketch.id}" for row in moving}
    catalog.fetch("ids", (longer[row] for row in moving if row.sketch.id in catalog.by_id))
    for row in moving:
        id = row.sketch.id
        while id in catalog.by_id:
            id = catalog.free_id(longer[row])
            catalog.fetch("ids", [id])
        if row in pairs:
            catalog.change(pairs[row], id=id)
        else:
            catalog.create(row, id)
