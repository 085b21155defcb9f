"""One edit of a taxonomy, in memory. Categories keep their ids through every edit."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from graphcat import limits
from graphcat.errors import InputError
from graphcat.files.file import one_line
from graphcat.taxonomy.graph import SEPARATOR, Taxonomy, fold, split_path
from graphcat.taxonomy.shown import Definition, Definitions, definitions_of, pruned, taxonomy_of


@dataclass(frozen=True)
class Edited:
    taxonomy: Taxonomy
    targets: dict[str, str]  # the id that each old category has now, unless it is removed
    id: str | None = None  # of the category that was added or edited


def add(old: Taxonomy, name: str, parent: str | None) -> Edited:
    """Adding a category that was merged into another parts the two again."""
    name, definitions = _name(name), definitions_of(old)
    for id, found in definitions.items():
        if (parent or "") not in ([*map(old.shown_as, found.parents)] or [""]):
            continue
        if found.merged_into and fold(name) == fold(found.name):
            return _edited(old, definitions | {id: found._replace(merged_into="")}, id)
        if fold(name) == fold(found.matched_as) != fold(found.name):
            raise InputError(
                f"'{old.path[old.shown_as(id)]}' is still matched as '{found.matched_as}'. "
                "Choose another name, or have that one matched by its new name."
            )
    id = free_id(old.path[parent] + SEPARATOR + name if parent else name, definitions)
    return _edited(old, definitions | {id: Definition(name, name, (parent,) if parent else ())}, id)


def describe(
    old: Taxonomy,
    id: str,
    description: str | None,
    synonyms: Sequence[str] | None,
    examples: Sequence[str] | None,
) -> Edited:
    """What is None stays as it is."""
    definitions = definitions_of(old)
    found = definitions[id]
    if description is not None:
        found = found._replace(description=one_line(description))
    if synonyms is not None:
        # A bar divides synonyms in a table, so it does here too.
        words = _lines(word for text in synonyms for word in text.split("|"))
        found = found._replace(synonyms=tuple(sorted(set(words) - {found.matched_as})))
    if examples is not None:
        found = found._replace(examples=_lines(examples))
    return _edited(old, definitions | {id: found}, id)


def fill_in(old: Taxonomy, described: Taxonomy) -> Edited:
    """Takes descriptions and examples from the other taxonomy, wherever this one has none."""
    definitions = definitions_of(old)
    for id in old.categories.keys() & described.categories.keys():
        own, other = definitions[id], described[id]
        definitions[id] = own._replace(
            description=own.description or other.description,
            examples=own.examples or other.examples,
        )
    return _edited(old, definitions, None)


def rename(old: Taxonomy, id: str, name: str, rematch: bool) -> Edited:
    """`name` may be a whole path, if only its last name is new."""
    above = old.path[id].removesuffix(old[id].name)
    if above and fold(name.rpartition(">")[0]) == fold(above.removesuffix(SEPARATOR)):
        name = name.rpartition(">")[2]
    definitions, name = definitions_of(old), _name(name)
    found = definitions[id]._replace(name=name)
    if rematch:
        synonyms = tuple(word for word in found.synonyms if word != name)
        found = found._replace(matched_as=name, synonyms=synonyms)
    return _edited(old, definitions | {id: found}, id)


def move(old: Taxonomy, id: str, parent: str | None) -> Edited:
    """The category takes along what is below it, and has no other parent afterwards."""
    definitions, parents = definitions_of(old), (parent,) if parent else ()
    if parent and id in old.lineage(parent):
        raise InputError(f"'{old.path[id]}' cannot go below itself. Choose another place.")
    if old[id].parents == parents:
        return _edited(old, definitions, id)
    parts = old.parts([id])
    if parent and parts & old.matching.lineage(parent):  # it was merged out of this very branch
        for above in old.lineage(parent):
            definitions[above] = definitions[above]._replace(parents=old[above].parents)
    for part in parts:
        if part == id or parts.isdisjoint(definitions[part].parents):
            definitions[part] = definitions[part]._replace(parents=parents)
    return _edited(old, definitions, id)


def merge(old: Taxonomy, id: str, into: str) -> Edited:
    """Subcategories pass to the merged category. Those of one name are merged too."""
    if id == into:
        raise InputError(f"Both of these are '{old.path[id]}'. Choose two different ones.")
    if id in old.lineage(into):
        raise InputError(
            f"'{old.path[into]}' lies below '{old.path[id]}'. Merge them the other way round, "
            "and then rename the result."
        )
    definitions, new, pairs = definitions_of(old), old, {id: into}
    while pairs:
        definitions |= {id: definitions[id]._replace(merged_into=to) for id, to in pairs.items()}
        before, new = new, taxonomy_of(old.name, definitions, old.language)
        pairs = dict(pair for to in set(pairs.values()) for pair in _namesakes(before, new, to))
    return _edited(old, definitions, into)


def _namesakes(old: Taxonomy, new: Taxonomy, parent: str) -> list[tuple[str, str]]:
    own = {fold(new[id].name): id for id in old.children[parent] if id in new.categories}
    pairs = (
        (id, own.get(fold(new[id].name))) for id in new.children[parent] if id not in own.values()
    )
    return [(id, to) for id, to in pairs if to and id not in new.lineage(to)]


def remove(old: Taxonomy, id: str) -> Edited:
    """What lies below goes too, unless it has another parent."""
    gone = {id}
    for below in sorted(old.with_descendants([id]), key=old.level.__getitem__):
        if gone.issuperset(old[below].parents):
            gone.add(below)
    if len(gone) == len(old):
        raise InputError("This would leave the list empty. Add something else to it first.")
    return _edited(old, pruned(old, gone), None)


def free_id(wanted: str, taken: Container[str]) -> str:
    ids = (f"{wanted} ({number})" if number > 1 else wanted for number in count(1))
    return next(id for id in ids if id not in taken)


def with_ids(definitions: Definitions, ids: Mapping[str, str]) -> Definitions:
    """The same definitions, with some ids replaced."""
    return {
        ids.get(id, id): d._replace(
            parents=tuple(sorted({ids.get(parent, parent) for parent in d.parents})),
            merged_into=ids.get(d.merged_into, d.merged_into),
        )
        for id, d in definitions.items()
    }


def following(old: Taxonomy, definitions: Definitions, targets: Mapping[str, str]) -> Taxonomy:
    """The taxonomy of these definitions, in which the old paths still name their categories."""
    new, former = taxonomy_of(old.name, definitions, old.language), dict[str, list[str]]()
    for id, target in targets.items():
        paths = [*former.get(target, ()), *old.former.get(id, ()), old.path.get(id)]
        former[target] = [p for p in dict.fromkeys(paths) if p and p != new.path.get(target)]
    return taxonomy_of(old.name, definitions, old.language, former)


def doubled_path(new: Taxonomy, *earlier: Taxonomy) -> str | None:
    """A path that has just come to stand for two categories."""
    now, *before = (Counter(map(fold, t.path.values())) for t in (new, *earlier))
    doubled = {path for path, times in now.items() if times > max(1, *(c[path] for c in before))}
    return next((path for path in new.path.values() if doubled and fold(path) in doubled), None)


def _edited(old: Taxonomy, definitions: Definitions, id: str | None) -> Edited:
    targets = {id: id for id in old.matching.ids if id in definitions}
    new = following(old, definitions, targets)
    if path := doubled_path(new, old):
        raise InputError(f"There is already '{path}'. Choose another name, or merge the two.")
    # An id is often the path that its category once had. No text may name two categories.
    fresh = [path for id, path in new.path.items() if path not in (id, old.path.get(id))]
    for taken in new.path.keys() & fresh:
        if new.matching.fingerprint == old.matching.fingerprint:
            raise InputError(
                f"'{taken}' still names '{new.path[taken]}' in files and links. "
                "Choose another name."
            )
        targets[taken] = free_id(new.path[taken], {*definitions, *targets.values()})
    if any(id != target for id, target in targets.items()):
        new = following(old, with_ids(definitions, targets), targets)
    if max(new.level.values()) > limits.NESTING or len(new) > limits.CATEGORIES:
        raise InputError(
            f"A list holds at most {limits.CATEGORIES:,} entries, in {limits.NESTING} levels."
        )
    if any(len(id.encode()) > limits.ID_BYTES for id in new.ids):
        raise InputError(f"The path would be over {limits.ID_BYTES:,} bytes. Shorten the name.")
    return Edited(new, targets, id and targets.get(id, id))


def _name(text: str) -> str:
    name = one_line(text)
    if not name:
        raise InputError("The name is blank. Type one.")
    if len(name) > limits.NAME_CHARACTERS:
        raise InputError(f"A name has at most {limits.NAME_CHARACTERS} characters. Shorten it.")
    if split_path(name)[1:]:
        raise InputError("A name cannot hold '>', which divides the levels of a path.")
    return name


def _lines(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(one_line, texts))))
