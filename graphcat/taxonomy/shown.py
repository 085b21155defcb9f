"""A taxonomy as people see it, over the one that does the matching.

Renaming a label, or merging two categories, changes only the first. So what was learnt stands.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from graphlib import TopologicalSorter
from typing import Any, NamedTuple

from graphcat.digests import digest
from graphcat.taxonomy.graph import Category, Taxonomy


class Definition(NamedTuple):
    """All that is said of one category, which may have been merged into another."""

    name: str
    matched_as: str
    parents: tuple[str, ...] = ()  # these too may have been merged
    description: str = ""
    synonyms: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    merged_into: str = ""

    @classmethod
    def from_json(cls, values: Sequence[Any]) -> "Definition":
        return cls._make(tuple(v) if isinstance(v, list) else v for v in values)


Definitions = dict[str, Definition]  # by id
Former = Mapping[str, Sequence[str]]  # the paths that each id has had


def definitions_of(taxonomy: Taxonomy) -> Definitions:
    labels, merges = taxonomy.labels, taxonomy.merges
    return {
        id: Definition(
            labels.get(id, c.name),
            c.name,
            c.parents,
            c.description,
            c.synonyms,
            c.examples,
            merges.get(id, ""),
        )
        for id, c in taxonomy.matching.categories.items()
    }


def taxonomy_of(
    name: str, definitions: Definitions, language: str, former: Former | None = None
) -> Taxonomy:
    """Raises `CycleError` if the parents or the merges go round in a circle."""
    categories = (_category(id, d, d.matched_as, d.parents) for id, d in definitions.items())
    taxonomy = Taxonomy(name, categories, language)
    former = {id: paths for id, paths in (former or {}).items() if paths and id in definitions}
    if any(d.merged_into or d.name != d.matched_as for d in definitions.values()):
        taxonomy = _Shown(taxonomy, definitions)
        # Whoever asks the matching taxonomy may use today's names.
        today = {id: [*former.get(id, ()), path] for id, path in taxonomy.path.items()}
        taxonomy.matching.former = {**former, **today}
    taxonomy.former = former
    return taxonomy


def shown(
    matching: Taxonomy,
    labels: Mapping[str, str],
    merges: Mapping[str, str],
    former: Former | None = None,
) -> Taxonomy:
    """The categories that a model has learnt, with these labels and merges."""
    if not (labels or merges or former):
        return matching
    definitions = {
        id: d._replace(name=labels.get(id, d.matched_as), merged_into=merges.get(id, ""))
        for id, d in definitions_of(matching).items()
    }
    return taxonomy_of(matching.name, definitions, matching.language, former)


def pruned(taxonomy: Taxonomy, ids: Collection[str]) -> Definitions:
    """Without these categories, and whatever was merged into them."""
    gone, left = taxonomy.parts(ids), {}
    for id, definition in definitions_of(taxonomy).items():
        if id in gone:
            continue
        left[id] = definition
        if not gone.isdisjoint(definition.parents):
            # What was merged out of a branch that goes joins the category that it is part of.
            parents = {*definition.parents} - gone or {*taxonomy[taxonomy.shown_as(id)].parents}
            left[id] = definition._replace(parents=tuple(sorted(parents - gone)))
    return left


def _category(id: str, definition: Definition, name: str, parents: Iterable[str]) -> Category:
    about = definition.description, definition.synonyms, definition.examples
    return Category(id, name, tuple(sorted(set(parents))), *about)


class _Shown(Taxonomy):
    def __init__(self, matching: Taxonomy, definitions: Definitions) -> None:
        merges = {id: d.merged_into for id, d in definitions.items() if d.merged_into}
        self._matching, self._ends = matching, dict[str, str]()
        for id in TopologicalSorter({id: [into] for id, into in merges.items()}).static_order():
            if id in merges:
                self._ends[id] = self.shown_as(merges[id])
        categories = (
            _category(id, d, d.name, map(self.shown_as, d.parents))
            for id, d in definitions.items()
            if id not in merges
        )
        super().__init__(matching.name, categories, matching.language)
        self.merges = merges
        self.labels = {id: d.name for id, d in definitions.items() if d.name != d.matched_as}
        self._absorbed: dict[str, list[str]] = defaultdict(list)
        for id, end in self._ends.items():
            self._absorbed[end].append(id)
        self._earlier: dict[frozenset[str], Taxonomy] = {}

    @property
    def matching(self) -> Taxonomy:
        return self._matching

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.matching.fingerprint, self.labels, self.merges)

    def shown_as(self, id: str) -> str:
        return self._ends.get(id, id)

    def parts(self, ids: Iterable[str]) -> set[str]:
        return {part for id in ids for part in (id, *self._absorbed.get(id, ()))}

    def with_merges_of(self, ids: Iterable[str]) -> Taxonomy:
        merged = frozenset(self.merges.keys() & ids)
        if len(merged) == len(self.merges):
            return self
        if not merged:
            return self.matching
        if merged not in self._earlier:
            definitions = {
                id: d if id in merged else d._replace(merged_into="")
                for id, d in definitions_of(self).items()
            }
            self._earlier[merged] = taxonomy_of(self.name, definitions, self.language)
        return self._earlier[merged]

    def _without(self, gone: set[str]) -> Taxonomy:
        return taxonomy_of(self.name, pruned(self, gone), self.language, self.former)

    def _formerly(self, reference: str) -> list[str]:
        return list(dict.fromkeys(map(self.shown_as, self.matching.matches(reference))))
