"""Makes categories of a table's records, once the roles of its columns are known."""

import re
from collections.abc import Iterable, Iterator

from graphcat.files.file import one_line
from graphcat.files.formulas import unguard
from graphcat.files.profiles import Profile, plain, profile_columns
from graphcat.files.tables import Record, named
from graphcat.taxonomy import headings, levels, paths
from graphcat.taxonomy.draft import NO_PARENT, Draft, Entry
from graphcat.taxonomy.markers import Levels, items_of
from graphcat.taxonomy.roles import Roles, depths_of, roles_of


def read_records(draft: Draft, records: list[Record], language: str) -> None:
    draft.is_table = True
    lines, rows = [], []
    flags = named(records[0][1], headings.RETIRED) if records else []
    for line, record in records:
        if any(record[flag].lower() == "true" for flag in flags):
            draft.leave_out("row", ", ".join(filter(None, record.values())), why="retired")
        else:
            lines.append(line)
            rows.append({column: unguard(cell) for column, cell in record.items()})
    if not rows:
        return
    columns = profile_columns(rows)
    draft.is_download = headings.DOWNLOAD.issubset(columns) or "matched_as" in columns
    roles = roles_of(draft, columns, language)
    level_ids = levels.id_columns(columns, roles.levels)
    _tell(draft, columns, roles, level_ids)
    columns[""] = Profile("", [""] * len(rows))
    if all(re.fullmatch(r"\d+\.0", id) for id in columns[roles.id].filled):  # as pandas saves them
        columns[roles.id] = Profile(roles.id, list(map(plain, columns[roles.id].cells)))
    if roles.levels:
        entries = list(_by_levels(draft, lines, columns, roles, level_ids))
    else:
        entries = _by_links(draft, lines, columns, roles)
    for entry, row in zip(entries, rows, strict=True):
        description, synonyms, examples = (
            row.get(column, "") for column in (roles.description, roles.synonyms, roles.examples)
        )
        entry.matched_as = entry.matched_as or one_line(row.get(roles.matched_as, ""))
        entry.merged_into = entry.merged_into or row.get(roles.merged_into, "")
        entry.describe(description, split_synonyms(synonyms), split_examples(examples))


def _tell(draft: Draft, columns: dict[str, Profile], roles: Roles, level_ids: list[str]) -> None:
    taken = {
        "levels" if roles.levels[1:] else "names": roles.levels or [roles.name],
        "ids": level_ids or [roles.id],
        "parents": [roles.parent],
        "depths": [roles.depth],
        "descriptions": [roles.description],
        "synonyms": [roles.synonyms],
        "examples": [roles.examples],
        "matching names": [roles.matched_as],
        "merges": [roles.merged_into],
    }
    parts = [f"{role} from {' > '.join(map(repr, c))}" for role, c in taken.items() if c[0]]
    if list(columns) != ["column 1"]:
        draft.notes.append(f"Took {', '.join(parts)}.")
    used = {roles.key, *(name for names in taken.values() for name in names)}
    draft.leave_out("column", *(c for c in columns if c not in used and columns[c].filled))


def _by_levels(
    draft: Draft, lines: list[int], columns: dict[str, Profile], roles: Roles, level_ids: list[str]
) -> Iterator[Entry]:
    chain = [levels.respelt(draft, columns[level]) for level in roles.levels[:-1]]
    chain.append(columns[roles.name])
    is_named = bool(headings.names_among([roles.name], "en")) or not headings.level_rank(roles.name)
    is_named &= len(chain) == 2
    # Where a group is written out in each of its rows, a blank cell means that there is none.
    order = list(columns)
    is_merged = bool(chain[0].cells[0]) and chain[0].variety == 1
    is_merged &= order.index(roles.levels[0]) < order.index(roles.name)
    found = levels.routes(chain, inherit=is_merged or not is_named)
    marks = {
        at: paths.separator_of(column.cells, draft.layout)
        for at, column in enumerate(chain)
        if len(chain) == 1 or (is_named and (at or not headings.level_rank(column.name)))
    }
    if len(chain) > 1:
        marks |= {1: draft.layout.separator or ">"} if is_named else {}
    for mark in set(marks.values()):
        draft.note_separator(mark)
    if len(chain) == 1 and marks[0] == ">" and not draft.layout.flat:
        found = _outlined(chain[0].cells) or found
    for i, (line, route) in enumerate(zip(lines, found, strict=True)):
        if not any(column.cells[i] for column in chain) or not (route[0] or is_named):
            what = "a level is missing. Fill in the columns from the left."
            raise draft.file.error(
                what if chain[1:] else "a category has no name. Name it, or remove it.", line
            )
        names: list[str] = []
        entry = None
        for at, cell in enumerate(route):
            if cell:
                names += paths.split(cell, marks[at]) if at in marks else [cell]
                if level_ids:
                    entry = draft.at_path(names, line, columns[level_ids[at]].cells[i])
        yield entry or draft.at_path(names, line, columns[roles.id].cells[i])


def _outlined(names: Iterable[str]) -> list[levels.Route]:
    """The routes of names that carry their own depth, as `1.2 Tea` and `— Tea` do."""
    items = items_of(list(names))
    outline = Levels(items)
    route: levels.Route = ()
    found = []
    for item in items:
        route = (*route[: outline.depth(item)], item.text)
        found.append(route)
    is_marked = all(item.style for item in items) or all(item.style in "-" for item in items)
    return found if is_marked and any(route[1:] for route in found) else []


def _by_links(
    draft: Draft, lines: list[int], columns: dict[str, Profile], roles: Roles
) -> list[Entry]:
    ids, names = columns[roles.id].cells, columns[roles.name].cells
    entries = []
    for line, id, name in zip(lines, ids, names, strict=True):
        if roles.id and not id:
            raise draft.file.error(f"'{name}' has no {roles.id}. Give it one.", line)
        entries.append(draft.with_id(id, name, line))
    if roles.depth:
        _link_by_depth(draft, entries, depths_of(columns[roles.depth]))
    elif roles.parent:
        _link_to_parents(draft, entries, lines, columns, roles)
    for entry in entries:
        if entry.id in roles.by_code:
            entry.references[roles.by_code[entry.id]] = entry.line
    return entries


def _link_by_depth(draft: Draft, entries: list[Entry], depths: list[int]) -> None:
    if not depths:
        raise draft.file.error("the column of depths needs a number in every row.")
    route: list[Entry] = []
    top = min(depths)
    for entry, depth in zip(entries, depths, strict=True):
        if depth - top > len(route):
            cause = f"'{entry.name}' is at level {depth}, but follows no row of level {depth - 1}."
            raise draft.file.error(f"{cause} Put it below its parent, or use --flat.", entry.line)
        route[depth - top :] = [entry]
        entry.parents += route[-2:-1]


def _link_to_parents(
    draft: Draft, entries: list[Entry], lines: list[int], columns: dict[str, Profile], roles: Roles
) -> None:
    keys, cells = columns[roles.key].cells, columns[roles.parent].cells
    by_key: dict[str, Entry] = {}
    if roles.key != roles.name:  # names may recur, which the draft checks
        by_key = dict(zip(map(plain, keys), entries, strict=True))
        by_key |= dict(zip(keys, entries, strict=True))
    known = columns[roles.name].values | {"", *NO_PARENT}
    # Pairs of parent and child may leave the top without rows. Elsewhere that is a slip.
    has_tops = any(
        plain(cell) in ("", *NO_PARENT, plain(key)) for cell, key in zip(cells, keys, strict=True)
    )
    for entry, line, cell in zip(entries, lines, cells, strict=True):
        parts = [part.strip() for part in re.split("[|;,]", cell)]
        is_several = (
            plain(cell) not in by_key
            and plain(cell) not in known
            and all(plain(p) in by_key or plain(p) in known for p in parts)
        )
        for reference in filter(None, parts if is_several else [cell]):
            if parent := by_key.get(reference) or by_key.get(plain(reference)):
                entry.parents += [parent] * (parent is not entry)
            elif plain(reference) not in known and not has_tops and roles.key == roles.name:
                entry.parents.append(draft.at_path([reference], line))
            else:
                entry.references[reference] = line


def split_synonyms(cell: str) -> list[str]:
    separator = next((mark for mark in "|;\n" if mark in cell), ",")
    return cell.split(separator)


def split_examples(cell: str) -> list[str]:
    """At each line's end, and at each bar unless a backslash comes before it."""
    return [part.replace("\\|", "|") for part in re.split(r"(?<!\\)\||\n", cell)]


def joined_examples(examples: Iterable[str]) -> str:
    return " | ".join(example.replace("|", "\\|") for example in examples)
