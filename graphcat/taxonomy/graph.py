"""Categories, and the acyclic graph that they form."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import TopologicalSorter

from graphcat.digests import digest
from graphcat.errors import InputError
from graphcat.progress import some
from graphcat.text.normal import normalised

SEPARATOR = " > "
_NOTATION = re.compile(r"^[A-Z0-9]{1,3}(?:\.\d+)+\s+(?=[^\W\d])")
# English names count in any language, but "Divers" is a catch-all only in French.
_CATCH_ALLS = {
    "en": r"(?:all |any |everything )?(?:others?|else|misc\.?|miscellaneous|uncategori[sz]ed)",
    "de": "sonstiges?|andere|diverses?",
    "fr": "divers|autres?",
    "es": "otros|varios",
    "it": "altro",
    "nl": "overig",
    "pt": "outros",
}
_FILLERS = {"topics", "topic", "issues", "issue", "other", "misc", "miscellaneous", "themen"}


def split_path(path: str) -> list[str]:
    return [" ".join(name.split()) for name in re.split(r"(?<![-=])>(?!=)", path)]


def fold(name: str) -> str:
    """The form in which names and paths are compared."""
    return normalised("NFC", SEPARATOR.join(split_path(name))).casefold()


@dataclass(frozen=True)
class Category:
    id: str
    name: str
    parents: tuple[str, ...] = ()
    description: str = ""
    synonyms: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()  # texts that belong here; they teach, but are not documents

    @property
    def label(self) -> str:
        """The name without a leading code such as "N.05.05"."""
        return _NOTATION.sub("", self.name)


class Taxonomy:
    """Categories in the order of their paths, which is also the order of score columns."""

    def __init__(self, name: str, categories: Iterable[Category], language: str = "en") -> None:
        self.name, self.language = name, language
        self.notes: list[str] = []  # how its file was read, and what was left out; never stored
        self.is_download = False  # its file has the columns that graphcat writes; never stored
        self.labels: dict[str, str] = {}  # the names that do not do the matching, by id
        self.merges: dict[str, str] = {}  # what each merged category was merged into
        self.former: Mapping[str, Sequence[str]] = {}  # the paths that each id has had
        words = f"{_CATCH_ALLS['en']}|{_CATCH_ALLS.get(language, 'other')}"
        self._catch_all = re.compile(rf"(?:{words})(?=$|[\s/])", re.IGNORECASE)
        given = {category.id: category for category in categories}
        self.level: dict[str, int] = {}  # the longest route from the top, where it is 1
        routes: dict[str, tuple[str, ...]] = {}
        self.parent: dict[str, str | None] = {}  # the parent on the category's path
        for id in TopologicalSorter({id: c.parents for id, c in given.items()}).static_order():
            parents = given[id].parents
            self.level[id] = 1 + max((self.level[p] for p in parents), default=0)
            nearest = min(parents, key=lambda p: (len(routes[p]), routes[p], p), default=None)
            self.parent[id] = nearest
            routes[id] = (*(routes[nearest] if nearest else ()), given[id].name)
        self.ids = sorted(given, key=lambda id: (routes[id], id))
        self.categories = {id: given[id] for id in self.ids}
        self.path = {id: SEPARATOR.join(routes[id]) for id in self.ids}
        self.column = {id: column for column, id in enumerate(self.ids)}
        self.children: dict[str | None, list[str]] = {id: [] for id in (None, *self.ids)}
        for id in self.ids:
            for parent in given[id].parents or (None,):
                self.children[parent].append(id)
        self._lineages: dict[str, frozenset[str]] = {}

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, id: str) -> Category:
        return self.categories[id]

    @cached_property
    def fingerprint(self) -> str:
        # A category without examples has the fingerprint that it had in format 1.
        rows = (tuple(vars(category).values()) for category in self.categories.values())
        return digest([row if row[-1] else row[:-1] for row in rows])

    @property
    def matching(self) -> "Taxonomy":
        """What the methods learn: the categories as they were before any label or merge."""
        return self

    def shown_as(self, id: str) -> str:
        """The category that one of `matching` is, or is part of."""
        return id

    def parts(self, ids: Iterable[str]) -> set[str]:
        """The categories of `matching` that these stand for."""
        return set(ids)

    def with_merges_of(self, ids: Iterable[str]) -> "Taxonomy":
        """The taxonomy in which only these categories have been merged into others."""
        return self

    def surest(self, scores: Mapping[str, float]) -> dict[str, float]:
        """Scores of `matching` as they are shown. A merged category has that of its best part."""
        found: dict[str, float] = {}
        for part, score in scores.items():
            id = self.shown_as(part)
            found[id] = max(score, found.get(id, score))
        return found

    def united(self, tags: Mapping[str, float]) -> dict[str, float]:
        """The same for tags, less those that a merge has made redundant."""
        found = self.surest(tags)
        return {id: found[id] for id in self.most_specific(found)}

    def lineage(self, id: str) -> frozenset[str]:
        """The category and all of its ancestors."""
        if id not in self._lineages:
            self._lineages[id] = frozenset({id}).union(*map(self.lineage, self[id].parents))
        return self._lineages[id]

    def with_ancestors(self, ids: Iterable[str]) -> frozenset[str]:
        return frozenset[str]().union(*map(self.lineage, ids))

    def with_descendants(self, ids: Iterable[str]) -> set[str]:
        found, level = set[str](), set(ids)
        while level:
            found |= level
            level = {child for id in level for child in self.children[id]} - found
        return found

    def most_specific(self, ids: Iterable[str]) -> list[str]:
        """The same categories, in order, less those that another one implies."""
        distinct = list(dict.fromkeys(ids))
        implied = self.with_ancestors(parent for id in distinct for parent in self[id].parents)
        return [id for id in distinct if id not in implied]

    def without(self, ids: Iterable[str]) -> "Taxonomy":
        gone = self.with_descendants(ids)
        if not gone:
            return self
        if len(gone) == len(self):
            raise InputError("--exclude leaves no category. Exclude fewer.")
        return self._without(gone)

    def _without(self, gone: set[str]) -> "Taxonomy":
        left = (c for c in self.categories.values() if c.id not in gone)
        taxonomy = Taxonomy(self.name, left, self.language)
        taxonomy.former = {id: paths for id, paths in self.former.items() if id not in gone}
        return taxonomy

    def is_catch_all(self, id: str) -> bool:
        """ "Other", or "Miscellaneous Politics" under "Politics"; not "Other Minds"."""
        match = self._catch_all.match(self[id].label)
        if not match or self.children[id] or len(self.children[self.parent[id]]) < 2:
            return False
        rest = set(re.findall(r"\w+", self[id].label[match.end() :].casefold())) - _FILLERS
        above = self.path[id][: -len(self[id].name)].casefold()
        return all(word.rstrip("s") in above for word in rest)

    def catch_all(self, parent: str | None) -> str | None:
        return self._catch_alls.get(parent)

    @cached_property
    def _catch_alls(self) -> dict[str | None, str]:
        return {self.parent[id]: id for id in self.ids if self.is_catch_all(id)}

    def matches(self, reference: str) -> list[str]:
        """The categories that an id, a route from the top, or a name may mean, or once meant."""
        if reference in self.categories:
            return [reference]
        names = fold(reference).split(SEPARATOR)
        found = [id for id in self._by_name.get(names[-1], []) if self._has_route(id, names)]
        found = found or self._by_name.get(fold(reference), [])
        exact = [id for id in found if self.path[id] == reference]
        return exact or found or self._by_path.get(fold(reference)) or self._formerly(reference)

    def _formerly(self, reference: str) -> list[str]:
        return self._by_former.get(fold(reference), [])

    def path_now(self, path: str) -> str:
        """The path of the category that has, or once had, this one."""
        found = self.matches(path) if self.former or self.matching is not self else []
        return self.path[found[0]] if len(found) == 1 else path

    def find(self, reference: str) -> str:
        found = self.matches(reference.strip())
        if len(found) == 1:
            return found[0]
        if found:
            choices = [self.path[id] + (f" (id {id})" * (id != self.path[id])) for id in found]
            raise InputError(f"'{reference}' could mean {some(choices)}. Give its path or id.")
        close = difflib.get_close_matches(fold(reference).split(SEPARATOR)[-1], self._by_name, 1)
        hint = f"Did you mean '{self.path[self._by_name[close[0]][0]]}'?" if close else ""
        raise InputError(
            f"Taxonomy '{self.name}' has no category '{reference}'. "
            + (hint or "See `graphcat taxonomy show`.")
        )

    def _has_route(self, id: str, names: list[str]) -> bool:
        """Climbs a level at a time, as the routes to one category can be exponentially many."""
        level = {id}
        for name in reversed(names[1:]):
            level = {p for id in level if fold(self[id].name) == name for p in self[id].parents}
        return any(fold(self[id].name) == names[0] and not self[id].parents for id in level)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return _grouped((category.name, id) for id, category in self.categories.items())

    @cached_property
    def _by_former(self) -> dict[str, list[str]]:
        pairs = [(path, id) for id, paths in self.former.items() for path in paths]
        names = _grouped(dict.fromkeys((split_path(path)[-1], id) for path, id in pairs))
        return names | _grouped(pairs)

    @cached_property
    def _by_path(self) -> dict[str, list[str]]:
        return _grouped((path, id) for id, path in self.path.items())


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for name, id in pairs:
        groups[fold(name)].append(id)
    return dict(groups)
