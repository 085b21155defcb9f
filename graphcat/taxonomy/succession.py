"""Which category of an edited taxonomy each old one has become."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

from graphcat.errors import InputError
from graphcat.taxonomy.graph import Taxonomy


def aligned(old: Taxonomy, new: Taxonomy, moves: Sequence[str]) -> dict[str, str]:
    """The successors of the categories that do the matching, also under their other names."""
    targets = _successors(old.matching, new.matching, moves)
    return targets | by_path(old, new, targets)


def by_path(old: Taxonomy, new: Taxonomy, paired: Mapping[str, str]) -> dict[str, str]:
    """Pairs further categories, by the path that an old one has or once had."""
    taken, pairs = set(paired.values()), {}
    free = {new.path.get(id, p): id for id, p in new.matching.path.items() if id not in taken}
    candidates = [*old.path.items(), *old.matching.path.items()]
    candidates += [(id, path) for id, paths in old.former.items() for path in paths]
    for id, path in candidates:
        if id not in paired and id not in pairs and path in free:
            pairs[id] = free.pop(path)
    return pairs


def _successors(old: Taxonomy, new: Taxonomy, moves: Sequence[str]) -> dict[str, str]:
    """By id. A category is missing if it has none, or if only the user can tell which it is."""
    by_path = {new.path[id]: id for id in new.ids}
    targets = {}
    for id in old.ids:
        if id in new.categories and new.path[id] == old.path[id]:
            targets[id] = id
        elif old.path[id] in by_path:
            targets[id] = by_path[old.path[id]]
    ids_are_stable = all(id == target for id, target in targets.items())
    ids_mean_something = ids_are_stable and not _count_rows(old.ids)
    taken = set(targets.values())
    for id in set(old.ids).intersection(new.ids) - targets.keys() - taken:
        before, after = old[id].name.casefold(), new[id].name.casefold()
        is_respelt = ids_are_stable and SequenceMatcher(None, before, after).ratio() >= 0.8
        if before == after or is_respelt or ids_mean_something:
            targets[id] = id
    pairs = [pair for move in moves if (pair := _move(old, new, move))]
    for source, target in pairs:
        # A renamed branch takes its subcategories along.
        for id in old.with_descendants([source]) - targets.keys():
            below = old.path[id].removeprefix(old.path[source])
            if new.path[target] + below in by_path:
                targets[id] = by_path[new.path[target] + below]
    return targets | dict(pairs)


def _count_rows(ids: Sequence[str]) -> bool:
    """Whether ids such as 1, 2, 3 or A1, A2, B1 may only say where a category stands."""
    if not all(re.fullmatch(r"[^\W\d]{0,8}[\W_]?\d{1,6}(?:[.-]\d{1,6})*\.?", id) for id in ids):
        return False
    numbers = {int(re.findall(r"\d+", id)[-1]) for id in ids}
    return bool(numbers) and max(numbers) - min(numbers) < 2 * len(numbers)


def _move(old: Taxonomy, new: Taxonomy, move: str) -> tuple[str, str] | None:
    splits = [(move[:i].strip(), move[i + 1 :]) for i, mark in enumerate(move) if mark == "="]
    if not splits:
        raise InputError(f"--move takes OLD=NEW, not '{move}'.")
    source, target = next((split for split in splits if old.matches(split[0])), splits[0])
    if not old.matches(source) and old.fingerprint == new.fingerprint:
        return None  # the same command again, after the move was made
    return old.find(source), new.find(target)
