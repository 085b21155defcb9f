"""Brings a file's own changes into a taxonomy that was edited since: a three-way merge."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from graphlib import CycleError
from typing import Literal, NamedTuple

from graphcat.errors import InputError
from graphcat.progress import some
from graphcat.taxonomy.editing import Edited, doubled_path, following, free_id, with_ids
from graphcat.taxonomy.graph import SEPARATOR, Taxonomy
from graphcat.taxonomy.shown import Definition, Definitions, definitions_of, taxonomy_of
from graphcat.taxonomy.succession import aligned, by_path

_KEPT = 50  # versions besides the file's; a download from before these is compared with the oldest


# The user's file as it was last read, a state that could be downloaded, or a download as read.
Kind = Literal["file", "state", "download"]


class Version(NamedTuple):
    """What some file may hold, as its differences from the stored taxonomy."""

    kind: Kind
    differences: dict[str, Definition | None]

    def over(self, current: Definitions) -> Definitions:
        return {id: d for id, d in (current | self.differences).items() if d}


def _version(kind: Kind, held: Definitions, now: Definitions) -> Version:
    return Version(kind, {id: held.get(id) for id in held | now if held.get(id) != now.get(id)})


def _or_first(versions: Sequence[Version], current: Definitions) -> list[Version]:
    """Before any edit, the file holds what is stored, though only a download has labels."""
    plain = {id: d._replace(name=d.matched_as, merged_into="") for id, d in current.items()}
    return list(versions) or [_version("file", plain, current)]


def _rebased(
    versions: Sequence[Version], before: Definitions, after: Definitions, ids: Mapping[str, str]
) -> list[Version]:
    ids = {id: new for id, new in ids.items() if id != new}
    held = [(v.kind, v.over(before)) for v in (versions[0], *versions[1:][-_KEPT:])]
    if ids:  # a new id may be that of a category which only these versions still have
        taken = {*after, *ids.values()}.union(*(d for _, d in held))
        ids |= {id: free_id(id, taken) for id in ids.values() if id not in ids}
    return [_version(kind, with_ids(d, ids) if ids else d, after) for kind, d in held]


def after_edit(versions: Sequence[Version], old: Taxonomy, edited: Edited) -> list[Version]:
    before = definitions_of(old)
    known = [*_or_first(versions, before), Version("state", {})]
    return _rebased(known, before, definitions_of(edited.taxonomy), edited.targets)


def file_version(versions: Sequence[Version], stored: Taxonomy) -> Taxonomy:
    current = definitions_of(stored)
    return taxonomy_of(stored.name, _or_first(versions, current)[0].over(current), stored.language)


class Reconciled(NamedTuple):
    taxonomy: Taxonomy
    targets: dict[str, str]
    versions: list[Version]
    kept: list[str]  # the edits that the file lacks, in words


def reconcile(
    stored: Taxonomy, versions: Sequence[Version], read: Taxonomy, moves: Sequence[str]
) -> Reconciled:
    """Where the file and an edit have changed the same thing, the edit stands.

    Only a description or examples that the file has changed take the place of an edit's.
    """
    try:
        return _reconcile(stored, versions, read, moves)
    except CycleError as error:
        raise InputError(
            "With the edits made since, this list would put a category below itself. "
            "Undo one of the moves, or drop the edits with --revert."
        ) from error


def _reconcile(
    stored: Taxonomy, versions: Sequence[Version], read: Taxonomy, moves: Sequence[str]
) -> Reconciled:
    ours, given = definitions_of(stored), definitions_of(read)
    known, at = [*_or_first(versions, ours), Version("state", {})], 0
    if read.is_download:  # of equally near versions the oldest is taken, which undoes the least
        distances = _distances([version.over(ours) for version in known], given)
        at = distances.index(min(distances))
    base = known[at].over(ours)
    names = {id: [*stored.former.get(id, ()), path] for id, path in stored.path.items()}
    found = aligned(taxonomy_of(stored.name, base, stored.language, names), read, moves)
    stored_id = _stored_ids(stored, base, read, found)
    theirs = with_ids(given, stored_id)
    merged = _merged(base, ours, theirs, stored)

    # Ids that the file states are its to change. Paths, and those of a download, stay as stored.
    ids = {stored_id[id]: id for id in given if not at and id != read.matching.path[id]}
    taken = {*base, *merged, *ids.values()}
    for id in sorted({*base, *merged}.intersection(ids.values()) - ids.keys()):
        ids[id] = free_id(stored.path.get(id, id), taken)
        taken.add(ids[id])
    ends = {id: id if id in merged else stored_id.get(found.get(id, "")) for id in ours}
    targets = {id: ids.get(end, end) for id, end in ends.items() if end and end in merged}
    result = with_ids(merged, ids)
    taxonomy = following(stored, result, targets)
    if path := doubled_path(taxonomy, stored, read):
        raise InputError(
            f"With the edits made since, this list would hold '{path}' twice. "
            "Rename one, or drop the edits with --revert."
        )
    taxonomy.notes = read.notes
    kept = list(_kept(merged, theirs, stored, read, stored_id))
    if result == ours and theirs == base:
        return Reconciled(taxonomy, targets, list(versions), kept)
    this = _version("download" if at else "file", theirs, ours)
    known[at : at + 1] = [known[at], this] if known[at].kind == "state" else [this]
    return Reconciled(taxonomy, targets, _rebased(known, ours, result, ids), kept)


def _stored_ids(
    stored: Taxonomy, base: Definitions, read: Taxonomy, found: Mapping[str, str]
) -> dict[str, str]:
    """The id that each of the file's categories has in the store, or can be given there."""
    given, ids = definitions_of(read), dict[str, str]()
    for id in sorted(found, key=lambda id: (base[id].name != given[found[id]].name, id)):
        ids.setdefault(found[id], id)  # --move may send several to one
    ids |= {new: id for id, new in by_path(stored, read, {i: n for n, i in ids.items()}).items()}
    taken = {*base, *stored.matching.ids}
    for id in sorted(given.keys() - ids.keys()):
        ids[id] = free_id(id, taken)
        taken.add(ids[id])
    return ids


def _distances(versions: Sequence[Definitions], given: Definitions) -> list[int]:
    """By ids, or else by paths, as some ids may have changed since the download."""
    paths = _by_paths(given)
    return [min(_distance(d, given), _distance(_by_paths(d), paths)) for d in versions]


def _by_paths(definitions: Definitions) -> Definitions:
    @cache
    def path(id: str) -> str:
        found = definitions[id]
        return min(map(path, found.parents), default="") + SEPARATOR + found.matched_as

    return with_ids(definitions, {id: path(id) for id in definitions})


def _distance(one: Definitions, other: Definitions) -> int:
    changed = [id for id in one.keys() & other.keys() if one[id] != other[id]]
    fields = sum(a != b for id in changed for a, b in zip(one[id], other[id], strict=True))
    return fields + len(one.keys() ^ other.keys())


def _merged(
    base: Definitions, ours: Definitions, theirs: Definitions, stored: Taxonomy
) -> Definitions:
    merged = {}
    for id in ours | theirs:
        was, mine, given = base.get(id), ours.get(id), theirs.get(id)
        if mine and given:
            # Where both have added it, the file can only say more about it.
            was = was or Definition(given.name, given.matched_as, given.parents)
            # A plain file that has caught up with a label or a merge does not change the matching.
            if given.name == given.matched_as and mine.name != was.name:
                given = given._replace(matched_as=was.matched_as)
            if id in stored.path and given.parents == stored[id].parents:
                given = given._replace(parents=was.parents)
            fields = zip(was, mine, given, strict=True)
            merged[id] = Definition._make(new if own == old else own for old, own, new in fields)
            # A language model may have written the stored ones, and a person has written these.
            written = (
                text
                for text in ("description", "examples")
                if getattr(given, text) != getattr(was, text)
            )
            merged[id] = merged[id]._replace(**{text: getattr(given, text) for text in written})
        elif (only := mine or given) and (not was or (mine and mine != was)):
            merged[id] = only
    pending = list(merged)
    while pending:  # what stays keeps its parents, and what it was merged into
        found = merged[pending.pop()]
        for id in {*found.parents, found.merged_into} - {""}:
            if id not in merged:
                merged[id] = ours.get(id) or theirs[id]
                pending.append(id)
    return merged


def _kept(
    merged: Definitions,
    theirs: Definitions,
    stored: Taxonomy,
    read: Taxonomy,
    stored_id: Mapping[str, str],
) -> Iterator[str]:
    in_file = {stored_id[id]: read.path.get(id, path) for id, path in read.matching.path.items()}
    described = []
    for id in theirs | merged:
        mine, given = merged.get(id), theirs.get(id)
        path = in_file.get(id) or stored.path.get(id) or stored.matching.path[id]
        if not mine:
            yield f"'{path}' is removed"
        elif mine.merged_into and mine.merged_into != (given and given.merged_into):
            yield f"'{path}' is merged into '{merged[mine.merged_into].name}'"
        elif not given:
            yield f"'{path}' stays, though the file lacks it"
        elif mine.name != given.name:
            yield f"'{path}' is renamed to '{mine.name}'"
        elif mine.matched_as != given.matched_as:
            yield f"'{path}' is matched as '{mine.matched_as}'"
        elif mine.parents != given.parents and stored.path.get(id) != path:
            yield f"'{path}' is moved to '{stored.path.get(id, mine.name)}'"
        elif mine._replace(parents=()) != given._replace(parents=()):
            described.append(f"'{path}'")
    if described:
        yield f"{some(described, 3)} {'are' if described[1:] else 'is'} described anew"
