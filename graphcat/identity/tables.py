"""Which known document each row of a table is.

Ids are believed until the texts show that the rows were numbered anew. Rows without ids are known
by their texts and columns. A short text that recurs in an unrelated table is another document.
"""

import re
from collections import Counter
from collections.abc import Sequence

from graphcat.documents.finding import STANDARD_INPUT
from graphcat.documents.record import ANSWER_MARK, SHEET_MARK
from graphcat.identity.catalog import Catalog, Source
from graphcat.identity.pairing import Pair, Pairing
from graphcat.identity.records import Incoming, Sketch, Slot
from graphcat.identity.rewrites import Consent, judge_rewrites

_DISTINCTIVE = 50  # characters; two people seldom write the same text of this length
_SAMPLE = 200  # rows
_SOURCES = 10  # earlier files that are compared with one table


class TablePlanner:
    def __init__(self, catalog: Catalog, rows: Sequence[Incoming], consent: Consent) -> None:
        assert rows[0].layout
        self.catalog, self.rows, self.consent, self.layout = catalog, rows, consent, rows[0].layout
        self.source = rows[0].sketch.source
        self.ids = {row.sketch.id for row in rows if row.sketch.naming == "column"}
        self.pairs: dict[Incoming, Slot] = {}
        self.taken: set[Slot] = set()
        self.doubtful: list[Pair] = []  # the same by id, but with another text
        self.renumbered: set[Source] = set()
        self.by_position = _count_rows(rows)

    def plan(self) -> list[Incoming]:
        """Enters the table in the catalog. Returns the rows that give no document."""
        holders = {row: slot for row in self.rows if (slot := self._holder(row))}
        for row, slot in holders.items():
            # Where ids only count the rows, two equal texts may have changed places.
            if self._same(row, slot) and (not self.by_position or row.sketch.row == slot.now.row):
                self._pair(row, slot)
        for source in self._related_sources(holders):
            self._pair_with(source, holders)
        if self.renumbered:  # ids that seemed to be taken have come free
            for source in self._related_sources(holders):
                self._pair_with(source, holders)
        agreeing = Counter(slot.now.source for slot in self.pairs.values())
        doubtful = self.doubtful
        for row, slot in holders.items():
            if row not in self.pairs and slot not in self.taken:
                if slot.now.source in self.renumbered:
                    continue
                if self._same(row, slot):
                    agreeing[slot.now.source] += 1
                    self._pair(row, slot)
                else:
                    doubtful.append(Pair(row, slot))
        name = self.layout.name
        for pair in judge_rewrites(self.catalog, name, doubtful, agreeing, self.rows, self.consent):
            self._pair(pair.row, pair.slot)
        unusable = {p.row for p in doubtful if p.row not in self.pairs}
        return self._enter(unusable)

    def _holder(self, row: Incoming) -> Slot | None:
        return self.catalog.by_id.get(row.sketch.id) if row.sketch.naming == "column" else None

    def _text(self, sketch: Sketch) -> str:
        return sketch.body if self.layout.has_text else sketch.title

    def _same(self, row: Incoming, slot: Slot) -> bool:
        if not self.layout.has_text:
            return row.sketch.title in ("", slot.now.title)
        titles = {row.sketch.title, slot.now.title} - {""}
        return row.sketch.body == slot.now.body and len(titles) < 2

    def _pair(self, row: Incoming, slot: Slot) -> None:
        self.pairs[row] = slot
        self.taken.add(slot)

    def _open_rows(self) -> list[Incoming]:
        closed = self.pairs.keys() | {pair.row for pair in self.doubtful}
        return [row for row in self.rows if row not in closed and not row.is_blank]

    def _open_slots(self, slots: Sequence[Slot]) -> list[Slot]:
        """Another sheet of the same workbook holds other documents, however alike."""
        return [
            slot
            for slot in slots
            if slot not in self.taken
            and not any(row.sketch.source == self.source for row in slot.updates)
        ]

    def _related_sources(self, holders: dict[Incoming, Slot]) -> list[Source]:
        rows = self._open_rows()
        hits = Counter(holders[row].now.source for row in rows if row in holders)
        for body in dict.fromkeys(row.sketch.body for row in rows):
            found = self.catalog.by_body[body]
            hits.update(slot.now.source for slot in found if slot.now.naming != "path")
        ranked = [self.source, *(source for source, _ in hits.most_common(_SOURCES))]
        return list(dict.fromkeys(ranked)) if rows else []

    def _pair_with(self, source: Source, holders: dict[Incoming, Slot]) -> None:
        catalog, rows = self.catalog, self._open_rows()
        own = source == self.source and source[1] != STANDARD_INPUT
        near = own or catalog.is_gone(source)
        known = (
            list(catalog.by_source[source]) if self.layout.has_text else catalog.in_source(source)
        )
        pairing = Pairing(catalog, rows, self._open_slots(known))
        if near:  # the same rows, read with other columns in the roles
            same = Pairing(catalog, rows, pairing.slots)
            same.by(lambda sketch: sketch.cells)
            for pair in filter(_is_reread, same.pairs):
                if holders.get(pair.row, pair.slot).now.source == source:
                    self._pair(pair.row, pair.slot)
                    del pairing.rows[pair.row], pairing.slots[pair.slot]
        pairing.by_equal_text(self._text)

        settled = [row for row, slot in self.pairs.items() if slot.now.source == source]
        distinct = self._distinct_columns(pairing.pairs)
        telling = settled + [
            p.row
            for p in pairing.pairs
            if p.agrees
            or (p.unique and (_is_long(p.row) or (near and distinct.isdisjoint(p.differing))))
        ]
        size, rows_here = catalog.size(source), _distinct(self.rows)
        is_version = len(telling) >= size or 2 * _distinct(telling) > min(rows_here, size)
        moved = [p for p in pairing.pairs if _has_other_id(p)]
        shifted = (own or len(telling) > 1) and any(self._clashes(p, holders) for p in moved)
        all_moved = near and len(settled) < len(moved) > max(len(self.rows), size, 2) / 2
        if is_version and (shifted or all_moved):
            self.renumbered.add(source)
        keys = distinct - _changing_columns(pairing.pairs, len(settled))
        for pair in pairing.pairs:
            surely = is_version or (pair.agrees and (own or _is_long(pair.row)))
            surely &= keys.isdisjoint(pair.differing)
            if surely and self._may_pair(pair.row, pair.slot, holders):
                self._pair(pair.row, pair.slot)
        if own or is_version:
            self._pair_edits(source, holders, max(1, len(telling)))
        if is_version and near and not own:  # the file was renamed
            for slot in catalog.in_source(source):
                catalog.change(slot, file=self.source[1])
            self.renumbered |= {self.source} if source in self.renumbered else set()

    def _distinct_columns(self, pairs: Sequence[Pair]) -> set[str]:
        """Those such as a time or a person's number, in which each row has a value of its own."""
        names = {name for pair in pairs for name in pair.differing}
        rows = [self.catalog.opening(row).fields for row in self.rows[:_SAMPLE]] if names else []
        return {name for name in names if len({row.get(name) for row in rows}) == len(rows) > 3}

    def _clashes(self, pair: Pair, holders: dict[Incoming, Slot]) -> bool:
        """Whether a text has come under an id that was another's, or left its own to another."""
        clashes = pair.row in holders, pair.slot.now.id in self.ids
        return any(clashes) if pair.unique else all(clashes) and pair.agrees and self.by_position

    def _may_pair(self, row: Incoming, slot: Slot, holders: dict[Incoming, Slot]) -> bool:
        holder = holders.get(row)
        if holder is slot or row.sketch.naming == "text":
            return True
        if holder and holder.now.source not in self.renumbered:
            return False
        if self._qualifies(row.sketch, slot.now) or self._qualifies(slot.now, row.sketch):
            return True
        return slot.now.source in self.renumbered or slot.now.naming == "text"

    def _qualifies(self, one: Sketch, other: Sketch) -> bool:
        """Whether one is the other, with its question after its id or its sheet's name before."""
        longer, shorter = (s.id.removeprefix(self.layout.id_prefix) for s in (one, other))
        on_sheet = one.source == other.source and longer.endswith(SHEET_MARK + shorter)
        return one.body == other.body and (on_sheet or longer.startswith(shorter + ANSWER_MARK))

    def _pair_edits(self, source: Source, holders: dict[Incoming, Slot], most: int) -> None:
        """Rows whose text was edited, and whose ids say nothing."""
        renumbered = source in self.renumbered
        rows = [row for row in self._open_rows() if renumbered or row not in holders]
        if not rows:
            return
        slots = self._open_slots(self.catalog.in_source(source))
        if not renumbered and any(row.sketch.naming == "column" for row in rows):
            slots = [slot for slot in slots if slot.now.naming == "text"]
        pairing = Pairing(self.catalog, rows, slots)
        # A row that names files has an id that does not depend on what they hold.
        pairing.by(lambda s: s.naming == "text" and s.hash not in s.id and s.id)
        self.doubtful += pairing.pairs
        self.taken |= {pair.slot for pair in pairing.pairs}
        pairing.pairs = []
        pairing.by_similar_text(self.rows, strictly=min(len(rows), len(slots)) > most)
        for pair in pairing.pairs:
            if self._may_pair(pair.row, pair.slot, holders):
                self._pair(pair.row, pair.slot)

    def _enter(self, unusable: set[Incoming]) -> list[Incoming]:
        catalog, prefix = self.catalog, self.layout.id_prefix
        adds = self.layout.adds_columns
        left = [
            r for r in self.rows if r not in self.pairs and (adds or r.is_blank or r in unusable)
        ]
        passed_over = set(left)
        rows = [row for row in self.rows if row not in passed_over]
        named = [row for row in rows if row.sketch.naming == "column"]
        for row in named:  # a document whose id has passed to another is known by its text
            holder = self._holder(row)
            if holder and holder is not self.pairs.get(row):
                catalog.change(holder, id=catalog.free_id(prefix + holder.now.hash), naming="text")
        for row in rows:
            slot, id = self.pairs.get(row), row.sketch.id
            if row.sketch.naming == "text":
                id = re.sub(r"-\d+$", "", id)
                keeps = slot and (
                    slot.now.naming != "text"
                    or slot.now.id.startswith(id)
                    or (not prefix and (row.sketch.hash == slot.now.hash or not row.has_text))
                )
                id = slot.now.id if slot and keeps else catalog.free_id(id)
            if not slot:
                catalog.create(row, id)
                continue
            catalog.update(slot, row)
            if id != slot.now.id:
                catalog.change(slot, id=id, naming=row.sketch.naming)
        return left


def _count_rows(rows: Sequence[Incoming]) -> bool:
    """Whether the ids are only the numbers of the rows."""
    numbers = [re.sub(r"\D", "", row.sketch.id)[-9:] for row in rows]
    if not all(numbers) or rows[0].sketch.naming != "column":
        return False
    return all(int(number) - int(numbers[0]) == i for i, number in enumerate(numbers))


def _is_reread(pair: Pair) -> bool:
    return pair.row.sketch.row != pair.slot.now.row


def _changing_columns(pairs: Sequence[Pair], settled: int) -> set[str]:
    """Those that have changed in most rows, or in a row that is surely the same."""
    times = Counter(name for pair in pairs for name in pair.differing)
    most = {name for name, count in times.items() if 2 * count > len(pairs) + settled}
    return most | {name for p in pairs if p.unique and _is_long(p.row) for name in p.differing}


def _has_other_id(pair: Pair) -> bool:
    named = pair.row.sketch.naming == pair.slot.now.naming == "column"
    return named and pair.row.sketch.id != pair.slot.now.id


def _is_long(row: Incoming) -> bool:
    return row.sketch.length + len(row.sketch.title) >= _DISTINCTIVE


def _distinct(rows: Sequence[Incoming]) -> int:
    return len({(row.sketch.hash, row.sketch.row) for row in rows if not row.is_blank})
