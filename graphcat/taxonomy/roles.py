"""Decides which columns of a taxonomy's table hold its names, ids and hierarchy."""

import re
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from graphcat.files.profiles import Profile, plain
from graphcat.files.tables import column_key, named
from graphcat.progress import some
from graphcat.taxonomy import codes, headings, levels, paths
from graphcat.taxonomy.draft import NO_PARENT, Draft
from graphcat.taxonomy.layout import Layout

_CODED = ("number", "code", "address")
_DESCRIPTION_WORDS = 4  # a column without a usual heading describes if its cells are this long


@dataclass
class Roles:
    """Columns by heading. One of `parent`, `depth`, `by_code` and `levels` gives the tree."""

    name: str = ""
    id: str = ""
    parent: str = ""
    key: str = ""  # what the parent column refers to
    depth: str = ""
    by_code: dict[str, str] = field(default_factory=dict)  # each id's parent
    levels: list[str] = field(default_factory=list)  # from the top down
    description: str = ""
    synonyms: str = ""
    examples: str = ""
    matched_as: str = ""
    merged_into: str = ""


def roles_of(draft: Draft, columns: dict[str, Profile], language: str) -> Roles:
    return _Decision(draft, columns, language).make()


def depths_of(column: Profile) -> list[int]:
    """The numbers in cells such as `2` or `Tier 2`, if every cell has one."""
    found = [re.fullmatch(r"\D{0,12}(\d\d?)", plain(cell)) for cell in column.cells]
    return [int(match[1]) for match in found if match] if all(found) else []


class _Decision:
    def __init__(self, draft: Draft, columns: dict[str, Profile], language: str) -> None:
        self.draft, self.layout, self.language = draft, draft.layout, language
        self.columns = columns
        self.free = {name: column for name, column in columns.items() if column.filled}
        self.roles = Roles()

    def make(self) -> Roles:
        roles, layout = self.roles, self.layout
        roles.id, roles.name = self.given(layout.id_column), self.given(layout.name_column)
        roles.parent = self.given(layout.parent_column)
        roles.description = self.given(layout.description_column)
        roles.depth = self.given(layout.depth_column)
        roles.levels = list(map(self.given, layout.level_columns))
        roles.matched_as = self.take(named(self.free, headings.MATCHED_AS))
        roles.merged_into = self.take(named(self.free, headings.MERGED_INTO))
        roles.synonyms = self.take(headings.mentioning(self.free, headings.SYNONYMS))
        roles.examples = self.take(headings.mentioning(self.free, headings.EXAMPLES))
        if headings.DOWNLOAD.issubset(self.columns) and layout == Layout() and self.links_by_id():
            roles.id = roles.key = "id"
            roles.name, roles.parent = "name", "parent"
            roles.description = self.take(headings.mentioning(self.free, headings.DESCRIPTION))
            return roles
        parents = headings.parents_among(self.free)
        described = headings.mentioning(self.free, headings.DESCRIPTION)
        described.sort(key=lambda name: headings.words(name)[-1] != self.language)
        depths = [c for c in self.free if self.is_depth(c)]
        aside = {*parents, *described, *headings.mentioning(depths, headings.DEPTH)}
        ids = [] if roles.id else self.ids([c for c in self.free if c not in aside], described)
        labels = [c for c in self.free if c not in aside and c not in ids and self.is_label(c)]
        rest = [c for c in self.free if c not in ids[:1] and c not in parents]
        rest.sort(key=lambda c: self.free[c].kind not in ("phrase", "prose"))
        names = [roles.name] if roles.name else headings.names_among(rest, self.language)
        labels = labels or ([] if names or roles.levels else rest[:1] or ids[:1])
        is_blank = (
            not names
            and not roles.levels
            and labels == ids[:1]
            and named(self.columns, headings.NAME)
        )
        if is_blank or not (names or labels or roles.levels):
            cause = f"no column of names among {some(list(self.columns))}."
            raise self.draft.ask(cause, "--name-column")
        ids = [c for c in ids if c not in labels]
        is_stated = bool(
            roles.levels or roles.depth or layout.flat or layout.by_code or layout.separator
        )
        if names and not (is_stated or roles.parent or parents):
            # A column of parents that is left blank says that every row is at the top.
            roles.parent = self.take(named(self.columns, headings.PARENT))
        if roles.parent or not is_stated:
            self.find_parent(parents, ids, [*names, *labels], depths)
        if roles.parent or roles.depth:
            labels = [c for c in labels if c not in (roles.parent, roles.id)]
            roles.name = [*names, *headings.mentioning(labels, headings.NAME), *labels, roles.key][
                0
            ]
        else:
            above = [c for c in parents if self.free[c].kind == "phrase"][:1]
            self.find_levels(names[:1], [] if layout.flat else above, labels)
            if not roles.levels[1:] and not self.holds_paths(roles.name) and not layout.flat:
                self.find_nesting(ids, depths)
        roles.id = roles.id or next((c for c in ids if self.is_surely_id(c)), "")
        used = {roles.id, roles.name, roles.parent, roles.depth, *roles.levels}
        wordy = [c for c, p in self.free.items() if p.mean_words >= _DESCRIPTION_WORDS]
        wordy = [c for c in wordy if self.free[c].sentences > 0.5 and not self.holds_paths(c)]
        wordy = [c for c in wordy if c not in names and not headings.level_rank(c)]
        roles.description = roles.description or self.take(
            [c for c in described + wordy if c not in used]
        )
        return roles

    def links_by_id(self) -> bool:
        ids = self.columns["id"]
        return ids.fullness == 1 and self.columns["parent"].values <= ids.values

    def given(self, heading: str | None) -> str:
        if not heading:
            return ""
        found = [heading] * (heading in self.columns) or named(self.columns, [column_key(heading)])
        if not found:
            raise self.draft.file.error(f"no column '{heading}' among {some(list(self.columns))}.")
        return self.take(found)

    def take(self, candidates: list[str]) -> str:
        chosen = next(iter(candidates), "")
        self.free.pop(chosen, None)
        return chosen

    def is_label(self, name: str) -> bool:
        column, rank = self.free[name], headings.level_rank(name)
        is_stated = bool((rank and rank[0]) or named([name], headings.PATH))
        is_worded = column.kind == "phrase" or (column.kind == "code" and self.holds_paths(name))
        return (
            is_stated
            or is_worded
            or (column.kind == "prose" and (bool(rank) or self.holds_paths(name)))
        )

    def holds_paths(self, name: str) -> bool:
        cells = self.columns[name].filled if name else []
        mark = paths.separator_of(cells, self.layout)
        worded = (cell for cell in cells if re.search(r"[^\W\d]{2}", cell) and "://" not in cell)
        return 4 * sum(len(paths.split(cell, mark)) > 1 for cell in worded) > len(cells)

    def is_depth(self, name: str) -> bool:
        found = depths_of(self.free[name])
        if headings.mentioning([name], headings.DEPTH) and not headings.level_rank(name):
            return bool(found)
        steps = [below - above for above, below in pairwise(found)]
        return bool(steps) and found[0] == min(found) < 2 and max(steps) == 1 and min(steps) < 0

    def ids(self, candidates: list[str], described: list[str]) -> list[str]:
        """The columns that may identify a row, the likeliest first."""
        hinted = headings.mentioning(candidates, headings.ID)
        others = [self.free[c] for c in candidates + described if c not in hinted]
        has_names = any(c.kind == "phrase" and c.variety > 0.75 for c in others)

        def is_id(name: str) -> bool:
            column = self.free[name]
            if name not in hinted:
                return column.kind in _CODED and column.is_unique and not self.holds_paths(name)
            if column_key(name) not in headings.ID and column.variety < 0.75:
                return False
            if column.kind in _CODED or "id" in headings.words(name):
                return True
            if headings.names_among(candidates, self.language):
                return column_key(name) in headings.ID or _are_slugs(column)
            # In a codebook, the "code" is the name, and it is written as one.
            is_alone = not any(self.free[c].kind == "phrase" for c in candidates if c != name)
            return (
                has_names
                and _are_slugs(column)
                and (not is_alone or "".join(column.cells).isupper())
            )

        return list(filter(is_id, dict.fromkeys(hinted + candidates)))

    def is_surely_id(self, name: str) -> bool:
        """Bare numbers may count rows or documents, and would shift with every edit."""
        is_unheaded = re.fullmatch(r"column \d+", name)
        is_hinted = headings.mentioning([name], headings.ID)
        return bool(
            is_hinted
            or (is_unheaded and self.columns[name].cells[0] != "0")
            or self.columns[name].kind != "number"
        )

    def find_parent(
        self, hinted: list[str], ids: list[str], names: list[str], depths: list[str]
    ) -> None:
        roles, columns = self.roles, self.columns
        keys = list(dict.fromkeys(filter(None, [roles.id, *ids, *names])))[:12]
        stated = [roles.parent] if roles.parent else hinted
        others = [c for c in self.free if c not in depths and c not in names[:1] and c not in ids]
        if sum(headings.level_rank(c) is not None for c in self.free) > 1:
            others = []
        links = {c: _links(columns[c]) for c in stated or others}
        pairs = [(c, key) for c in links for key in keys if c != key]
        if not stated:
            pairs = [pair for pair in pairs if _is_tree(links[pair[0]], columns[pair[1]])]
        if not pairs:
            return
        parent, key = max(pairs, key=lambda p: (links[p[0]].refers_to(columns[p[1]]), p[1] in ids))
        column = columns[parent]
        is_outside = not links[parent].refers_to(columns[key]) and column.kind in (
            "phrase",
            "prose",
        )
        if not roles.parent and (
            (self.holds_paths(parent) and key in names)
            or (is_outside and links[parent].fullness == 1)
        ):
            return  # it names the level above, which has no rows of its own
        if not stated and column.kind == "number" and column.fullness == 1:
            question = f"does the column '{parent}' hold each row's parent?"
            raise self.draft.ask(question, f'--parent-column "{parent}" or --flat')
        roles.parent, roles.key = parent, key
        if key in ids and not any(map(self.is_surely_id, ids)):
            roles.id = key

    def find_levels(self, name: list[str], above: list[str], labels: list[str]) -> None:
        roles = self.roles
        routes = named(labels, headings.PATH) + [c for c in labels if self.holds_paths(c)]
        if roles.levels:
            roles.levels += [roles.name] * bool(roles.name and roles.name not in roles.levels)
        elif self.layout.flat:
            roles.levels = (
                name or routes or [max(labels, key=lambda c: len(self.free[c].values))]
            )[:1]
        elif above:
            roles.levels = above + levels.find(self.draft, self.columns, labels, name)[-1:]
        elif routes and (
            not name
            or routes[0] in name
            or named(routes, headings.PATH)
            or self.ends_with(routes[0], name[0])
        ):
            is_above = name and name != routes[:1] and not self.ends_with(routes[0], name[0])
            if is_above and self.columns[routes[0]].is_unique:
                is_above = False
            roles.levels = routes[:1] + name * bool(is_above)
            if routes[0] in name:
                roles.levels = levels.find(self.draft, self.columns, labels, name)
        else:
            roles.levels = levels.find(self.draft, self.columns, labels, name)
        roles.name = roles.levels[-1]

    def ends_with(self, path: str, name: str) -> bool:
        pairs = list(zip(self.columns[path].cells, self.columns[name].cells, strict=True))
        return 2 * sum(whole.endswith(last) for whole, last in pairs) > len(pairs)

    def find_nesting(self, ids: list[str], depths: list[str]) -> None:
        """For a list of names: the levels that a column of depths, or the codes, give it."""
        roles = self.roles
        hinted = [] if self.layout.by_code else headings.mentioning(depths, headings.DEPTH)
        found = depths_of(self.columns[hinted[0]]) if hinted else []
        below = len(found) - found.count(min(found, default=0))
        for name in [roles.id] if roles.id else ids[:5]:
            nesting = codes.nesting(self.columns[name].cells)
            if found:
                nesting = codes.Nesting(nesting.parents if len(nesting.parents) == below else {})
            is_counter = (
                not nesting.sure
                and not self.layout.by_code
                and not headings.mentioning([name], ("code", "notation"))
            )
            if nesting.parents and not is_counter:
                roles.by_code, roles.id, roles.levels = (
                    self.draft.parents_by_code(nesting),
                    name,
                    [],
                )
                return
        if self.layout.by_code:
            raise self.draft.ask(
                "no code starts with another.", "--id-column, or without --by-code"
            )
        if below:
            roles.depth, roles.levels = hinted[0], []
        elif depths and not hinted and len(self.columns[depths[0]].cells) > 3:
            question = f"does the column '{depths[0]}' hold each row's depth?"
            raise self.draft.ask(question, f'--depth-column "{depths[0]}" or --flat')


def _are_slugs(column: Profile) -> bool:
    return all(" " not in cell and cell in (cell.lower(), cell.upper()) for cell in column.filled)


def _links(column: Profile) -> Profile:
    return Profile(column.name, ["" if plain(c) in NO_PARENT else c for c in column.cells])


def _is_tree(parents: Profile, keys: Profile) -> bool:
    """Whether every cell names another row, some rows are at the top, and no route is a circle."""
    if parents.fullness == 1 or not parents.values <= keys.values or not parents.refers_to(keys):
        return False
    pairs = zip(keys.cells, parents.cells, strict=True)
    try:
        TopologicalSorter(
            {plain(key): [plain(parent)] for key, parent in pairs if parent}
        ).prepare()
    except CycleError:
        return False
    return True
