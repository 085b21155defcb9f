"""Collects what a reader finds, and checks it with the file's line numbers at hand."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from graphcat import limits
from graphcat.files.file import File, Unreadable, one_line
from graphcat.progress import counted, some
from graphcat.taxonomy.codes import Nesting
from graphcat.taxonomy.graph import SEPARATOR, Taxonomy
from graphcat.taxonomy.layout import Layout
from graphcat.taxonomy.shown import Definition, taxonomy_of

NO_PARENT = ("0", "-1", "-", "#", "—", "n/a", "na", "nan", "null", "none", "root")


@dataclass
class Entry:
    name: str
    line: int | None
    id: str = ""
    description: str = ""
    matched_as: str = ""
    merged_into: str = ""  # an id
    synonyms: set[str] = field(default_factory=set)
    examples: list[str] = field(default_factory=list)
    parents: list["Entry"] = field(default_factory=list)
    # Parents that the file names by id or name, with the line that does so.
    references: dict[str, int | None] = field(default_factory=dict)

    def describe(
        self, description: str = "", synonyms: Iterable[str] = (), examples: Iterable[str] = ()
    ) -> None:
        self.examples = list(
            dict.fromkeys(filter(None, [*self.examples, *map(one_line, examples)]))
        )
        self.description = self.description or one_line(description)
        self.synonyms |= set(map(one_line, synonyms)) - {"", self.matched_as or self.name}


class Draft:
    def __init__(self, file: File, layout: Layout | None = None) -> None:
        self.file, self.layout = file, layout or Layout()
        self.notes: list[str] = []
        self.is_table = self.is_download = False
        self._left_out: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        self._entries: list[Entry] = []
        self._by_id: dict[str, Entry] = {}
        self._by_route: dict[tuple[str, ...], Entry] = {}

    def leave_out(self, kind: str, *items: object, why: str = "") -> None:
        """Names parts of the file, such as columns or lines, that the taxonomy does not hold."""
        for item in items:
            self._left_out[kind, why][one_line(str(item))[:60]] = None

    def note_separator(self, mark: str) -> None:
        if mark != ">":
            self.notes.append(f"Levels are split at '{mark.strip()}'.")

    def ask(self, question: str, flags: str) -> Unreadable:
        return self.file.error(f"{question} Use `graphcat taxonomy add` with {flags}.")

    def parents_by_code(self, nesting: Nesting) -> dict[str, str]:
        if self.layout.flat or not nesting.parents:
            return {}
        child, parent = next(iter(nesting.parents.items()))
        if not nesting.sure and not self.layout.by_code:
            question = f"does the code {child} lie below {parent}, or are these only numbers?"
            raise self.ask(question, "--by-code or --flat")
        self.notes.append(f"Levels follow the codes: {child} is below {parent}.")
        return nesting.parents

    def at_path(self, names: Sequence[str], line: int | None = None, id: str = "") -> Entry:
        """The category at the end of this route. Ancestors need no line of their own."""
        if len(names) > limits.NESTING:
            raise self.file.error(f"more than {limits.NESTING} levels deep.", line)
        route = tuple(map(one_line, names))
        known = self._by_route.get(route)
        if known and not (id and known.id not in ("", id)):
            entry = known
        else:
            parents = [self.at_path(route[:-1], line)] if route[1:] else []
            twin = self._by_id.get(id)  # the same category again, under another parent
            entry = twin if twin and twin.name == route[-1] else self._add(route[-1], line)
            entry.parents += parents
            self._by_route[route] = entry
        return self._identify(entry, id, line)

    def with_id(self, id: str, name: str, line: int | None = None) -> Entry:
        """The category with this id, which may come again with further parents."""
        known = self._by_id.get(id)
        same = known and known.name == one_line(name)
        return self._identify(
            known if known and same else self._add(one_line(name), line), id, line
        )

    def _add(self, name: str, line: int | None) -> Entry:
        if not name:
            raise self.file.error("a category has no name. Name it, or remove it.", line)
        if len(name) > limits.NAME_CHARACTERS:
            cause = f"a name is longer than {limits.NAME_CHARACTERS} characters."
            raise self.file.error(f"{cause} Is this the taxonomy file?", line)
        if len(self._entries) >= limits.CATEGORIES:
            raise self.file.error(f"more than {limits.CATEGORIES:,} categories. Split it.", line)
        self._entries.append(Entry(name, line))
        return self._entries[-1]

    def _identify(self, entry: Entry, id: str, line: int | None) -> Entry:
        if id.encode(errors="ignore").decode() != id:
            raise self.file.error(f"the id {id[:50]!a} is not valid Unicode. Change it.", line)
        if id:
            other = self._by_id.setdefault(id, entry)
            if other is not entry:
                where = f" (line {other.line})" if other.line else ""
                cause = f"duplicate id '{id}': it is already '{other.name}'{where}. Change one."
                raise self.file.error(cause, line)
            entry.id = id
        return entry

    def finish(self, name: str, language: str) -> Taxonomy:
        if not self._entries:
            raise self.file.error("no categories found. Write one a line, as `Parent > Child`.")
        self._resolve_references()
        paths: dict[int, str] = {}
        depths: dict[int, int] = {}
        for entry in self._from_the_top():
            above = min((paths[id(p)] + SEPARATOR for p in entry.parents), key=len, default="")
            paths[id(entry)] = above + entry.name
            depths[id(entry)] = 1 + max((depths[id(p)] for p in entry.parents), default=0)
            self._identify(entry, entry.id or paths[id(entry)], entry.line)
            if depths[id(entry)] > limits.NESTING:
                raise self.file.error(f"more than {limits.NESTING} levels deep.", entry.line)
            if len(entry.id.encode()) > limits.ID_BYTES:
                raise self.file.error(f"an id or path is over {limits.ID_BYTES} bytes.", entry.line)
        taxonomy = self._taxonomy(name, language)
        taxonomy.is_download = self.is_download
        taxonomy.notes = self.notes + [
            f"Left out {counted(len(items), kind)}{f' ({why})' * bool(why)}: {some(list(items))}."
            for (kind, why), items in self._left_out.items()
        ]
        return taxonomy

    def _taxonomy(self, name: str, language: str) -> Taxonomy:
        for entry in self._entries:
            if entry.merged_into and entry.merged_into not in self._by_id:
                cause = (
                    f"'{entry.name}' is merged into '{entry.merged_into}', which is no row's id."
                )
                raise self.file.error(f"{cause} Change that, or clear it.", entry.line)
        try:
            return taxonomy_of(name, {e.id: _definition(e) for e in self._entries}, language)
        except CycleError as error:
            cause = f"'{error.args[1][0]}' is merged into itself, or into what lies below it."
            raise self.file.error(f"{cause} Clear that merged_into.") from error

    def _resolve_references(self) -> None:
        by_name = defaultdict(list)
        for entry in self._entries:
            by_name[entry.name.casefold()].append(entry)
        for entry in self._entries:
            for reference, line in entry.references.items():
                known = self._by_id.get(reference)
                found = [known] if known else by_name.get(reference.casefold(), [])
                if any(other is entry for other in found):  # its own parent, or a namesake's child
                    found = [other for other in found if other is not entry]
                    if not found:
                        continue
                if len(found) > 1:
                    cause = f"several categories are named '{reference}'. Give the parent's id."
                    raise self.file.error(cause, line)
                if not found and reference.lower() not in NO_PARENT:
                    cause = f"the parent '{reference}' of '{entry.name}' has no row. Add one."
                    raise self.file.error(cause, line)
                entry.parents += found

    def _from_the_top(self) -> list[Entry]:
        entries = {id(entry): entry for entry in self._entries}
        graph = {key: [id(parent) for parent in entry.parents] for key, entry in entries.items()}
        try:
            return [entries[key] for key in TopologicalSorter(graph).static_order()]
        except CycleError as error:
            cycle = [entries[key] for key in error.args[1]]
            names = SEPARATOR.join(entry.name for entry in cycle[:12])
            cause = f"a cycle: {names}. Remove one of these parent links."
            raise self.file.error(cause, cycle[0].line) from error


def _definition(entry: Entry) -> Definition:
    parents = tuple(sorted({parent.id for parent in entry.parents}))
    synonyms, examples = tuple(sorted(entry.synonyms)), tuple(entry.examples)
    names = entry.name, entry.matched_as or entry.name
    return Definition(*names, parents, entry.description, synonyms, examples, entry.merged_into)
