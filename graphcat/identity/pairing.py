"""Pairs incoming documents with known ones by what they hold."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

from graphcat.identity.catalog import Catalog
from graphcat.identity.likeness import Likeness
from graphcat.identity.records import Content, Incoming, Sketch, Slot

_COMPARED = 2500  # pairs among equal texts whose columns are compared one by one
_CONTEXT = 100  # other documents of a source, read to learn its boilerplate


@dataclass(slots=True)
class Pair:
    row: Incoming
    slot: Slot
    unique: bool = False  # neither side has this text twice
    agrees: bool = False  # no column that both have differs
    differing: tuple[str, ...] = ()  # those that do


class Pairing:
    """Each step pairs some of what the steps before it left."""

    def __init__(self, catalog: Catalog, rows: Iterable[Incoming], slots: Iterable[Slot]) -> None:
        self.catalog = catalog
        self.rows, self.slots = dict.fromkeys(rows), dict.fromkeys(slots)
        self.pairs: list[Pair] = []

    def _take(self, row: Incoming, slot: Slot, *, agrees: bool = False) -> None:
        del self.rows[row], self.slots[slot]
        self.pairs.append(Pair(row, slot, agrees=agrees))

    def _groups(self, key: Callable[[Sketch], Hashable]) -> list[tuple[list[Incoming], list[Slot]]]:
        rows, slots = defaultdict(list), defaultdict(list)
        for row in self.rows:
            rows[key(row.sketch)].append(row)
        for slot in self.slots:
            slots[key(slot.now)].append(slot)
        return [(found, slots[k]) for k, found in rows.items() if k and k in slots]

    def by(self, key: Callable[[Sketch], Hashable], *, agrees: bool = False) -> None:
        for rows, slots in self._groups(key):
            for row, slot in zip(rows, slots, strict=False):
                self._take(row, slot, agrees=agrees)

    def by_equal_text(self, text: Callable[[Sketch], Hashable]) -> None:
        """Among equal texts the other columns decide, and then the id."""
        times = Counter(text(row.sketch) for row in self.rows)
        times |= Counter(text(slot.now) for slot in self.slots)
        self.by(lambda s: (s.hash, s.row, s.id), agrees=True)
        self.by(lambda s: (s.hash, s.row), agrees=True)
        groups = self._groups(text)
        slots = [slot for _, found in groups for slot in found]
        known = dict(zip(slots, self.catalog.openings(slots), strict=True))
        for rows, found in groups:
            self._by_columns(
                {r: self.catalog.opening(r) for r in rows}, {s: known[s] for s in found}
            )
        for pair in self.pairs:
            pair.unique = times[text(pair.row.sketch)] == 1

    def _by_columns(self, rows: dict[Incoming, Content], slots: dict[Slot, Content]) -> None:
        def cells(content: Content) -> dict[str, str]:
            return content.fields | ({"title": content.title} if content.title else {})

        new = {row: cells(content) for row, content in rows.items()}
        old = {slot: cells(content) for slot, content in slots.items()}
        ours, theirs = (set[str]().union(*side.values()) for side in (new, old))
        shared = sorted(ours & theirs)
        # Tables with no column in common cannot disagree, but nor do they agree.
        comparable = bool(shared) or not (ours and theirs)
        waiting: dict[tuple[str | None, ...], deque[Slot]] = defaultdict(deque)
        for slot, values in old.items():
            waiting[tuple(map(values.get, shared))].append(slot)
        for row, values in new.items():
            if alike := waiting[tuple(map(values.get, shared))]:
                self._take(row, alike.popleft(), agrees=comparable)
        left, right = [r for r in new if r in self.rows], [s for s in old if s in self.slots]
        if len(left) * len(right) > _COMPARED:
            ranked = list(zip(left, right, strict=False))
        else:
            ranked = sorted(
                ((row, slot) for row in left for slot in right),
                key=lambda pair: (
                    -len(new[pair[0]].items() & old[pair[1]].items()),
                    pair[0].sketch.id != pair[1].now.id,
                ),
            )
        for row, slot in ranked:
            if row in self.rows and slot in self.slots:
                self._take(row, slot)
                differing = (name for name in shared if new[row].get(name) != old[slot].get(name))
                self.pairs[-1].differing = tuple(differing)

    def by_similar_text(self, context: Sequence[Incoming], *, strictly: bool) -> None:
        """Where little else is as it was, similar texts may only share a template.

        So `strictly` also needs the same columns, or one text to hold the other.
        """
        if not (self.rows and self.slots):
            return
        rows, slots = list(self.rows), list(self.slots)
        old, new = self.catalog.openings(slots), list(map(self.catalog.opening, rows))
        likeness = likeness_of(self.catalog, old, [*rows, *context[:_CONTEXT]])
        for before, after in likeness.edits(*([_whole(c) for c in side] for side in (old, new))):
            unpaired = rows[after] in self.rows and slots[before] in self.slots
            is_edited = _whole(old[before]) != _whole(new[after])
            if strictly and not _is_surely_edited(old[before], new[after]):
                continue
            if unpaired and is_edited and not _mostly_differ(old[before], new[after]):
                self._take(rows[after], slots[before])


def likeness_of(catalog: Catalog, old: Sequence[Content], rows: Sequence[Incoming]) -> Likeness:
    sample = list(dict.fromkeys(rows))
    new = map(catalog.opening, sample[:: len(sample) // _CONTEXT + 1])
    return Likeness(list(map(_whole, old)), list(map(_whole, new)))


def _whole(content: Content) -> str:
    return f"{content.title}\n{content.text}"


def _is_surely_edited(old: Content, new: Content) -> bool:
    shorter, longer = sorted((old.text.rstrip(".!?"), new.text.rstrip(".!?")), key=len)
    return bool(shorter and shorter in longer) or (bool(old.fields) and old.fields == new.fields)


def _mostly_differ(old: Content, new: Content) -> bool:
    shared = old.fields.keys() & new.fields.keys()
    return len(shared) > 1 and 2 * len(old.fields.items() & new.fields.items()) < len(shared)
