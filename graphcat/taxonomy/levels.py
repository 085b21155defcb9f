"""Tables with a column for each level: which columns those are, and each row's route."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from graphcat import limits
from graphcat.files.profiles import Profile
from graphcat.files.tables import column_key
from graphcat.progress import some
from graphcat.taxonomy import headings
from graphcat.taxonomy.draft import Draft
from graphcat.text.normal import normalised

Route = tuple[str, ...]


def routes(columns: Sequence[Profile], *, inherit: bool = True) -> list[Route]:
    """Blank cells on the left repeat the row above, as merged cells do. Others stay blank."""
    found: list[Route] = []
    previous: Route = ("",) * len(columns)
    for cells in zip(*(column.cells for column in columns), strict=True):
        blanks = next((i for i, cell in enumerate(cells) if cell), len(cells)) * inherit
        previous = previous[:blanks] + cells[blanks:]
        found.append(previous)
    return found


def respelt(draft: Draft, column: Profile) -> Profile:
    """A group that is typed again in each row is one group, even as `FOOD` or `Food.`."""
    spellings: dict[str, str] = {}
    usual = {
        cell: spellings.setdefault(normalised("NFKC", cell).casefold().rstrip("."), cell)
        for cell, _ in Counter(column.cells).most_common()
    }
    if odd := [f"'{cell}' as '{other}'" for cell, other in usual.items() if cell != other]:
        draft.notes.append(f"Read {some(odd)}.")
    return Profile(column.name, [usual[cell] for cell in column.cells])


def find(
    draft: Draft, columns: dict[str, Profile], labels: list[str], name: list[str]
) -> list[str]:
    """From the top down. `labels` hold words, and `name` has the column that is headed as names."""
    labels = labels[: limits.NESTING + 1]
    ranks = {c: rank for c in labels if (rank := headings.level_rank(c))}
    ranked = iter(sorted(ranks, key=ranks.__getitem__))
    labels = [next(ranked) if c in ranks else c for c in labels]
    groups = [c for c in labels[1:] if headings.is_group(c) and not columns[c].is_unique]
    groups = [c for c in groups[:1] if c in ranks or not headings.is_group(labels[0])]
    if not name and groups and columns[labels[0]].is_unique:
        name = labels[:1]  # `Code, Code group`
    if not name:
        return _refining(draft, columns, labels)
    order = list(columns)
    others = [c for c in labels if c not in headings.names_among(labels, "en") and c not in name]
    left = [c for c in others if order.index(c) < order.index(name[0])]
    above = [
        c for c in others if c in ranks or c in groups or (c in left and _groups(draft, columns[c]))
    ]
    if not any(ranks.get(c, (0, 0)) != (0, 0) for c in above) and not set(above) <= set(left):
        above.sort(key=lambda c: len(columns[c].values))
    if len(above) == 1 and above[0] not in left and ranks.get(above[0], (0, 0))[1]:
        return name + above  # `Name, Subcategory`
    found = routes([columns[c] for c in above])
    ends = [next(filter(None, reversed(route)), "") for route in found]
    repeats = sum(
        cell in (end, "") for cell, end in zip(columns[name[0]].cells, ends, strict=False)
    )
    return above if above[1:] and repeats > 0.8 * len(ends) else above + name


def _refining(draft: Draft, columns: dict[str, Profile], labels: list[str]) -> list[str]:
    """A level divides the rows further than the levels to its left do."""
    chain: list[str] = []
    rows, count = len(columns[labels[0]].cells), 1
    for name in labels:
        column = columns[name]
        finer = len(set(routes([columns[c] for c in (*chain, name)])))
        is_alike = bool(chain) and headings.words(name)[-1:] == headings.words(chain[-1])[-1:]
        is_next = bool(chain) and list(columns).index(name) == list(columns).index(chain[-1]) + 1
        is_alike |= is_next and column_key(name) == "code" and headings.is_group(chain[-1])
        if headings.level_rank(name) or is_alike or finer > count or (rows == 1 and not chain):
            if finer < rows and name != labels[-1] and not headings.level_rank(name) and not chain:
                _groups(draft, column)
            chain.append(name)
            count = finer
        elif (
            is_next
            and _may_be_names(column)
            and (chain[1:] or not headings.is_heading(column_key(chain[0])))
        ):
            given = " ".join(f'--level-column "{c}"' for c in chain)
            question = f"is the column '{name}' a level below '{chain[-1]}'?"
            raise draft.ask(question, f'{given}, and --level-column "{name}" too if it is')
    return chain or labels[:1]


def _may_be_names(column: Profile) -> bool:
    """Not descriptions, which are longer, nor slugs."""
    return column.is_unique and column.mean_words < 3 and not "".join(column.cells).islower()


def _groups(draft: Draft, column: Profile) -> bool:
    """Whether its values gather the rows. If they are scattered, it may be a mere attribute."""
    if len(column.values) < 2 or column.is_unique:
        return False
    if len(list(groupby(column.filled))) > 1.5 * len(column.values):
        question = f"is the column '{column.name}' a level, or only an attribute?"
        raise draft.ask(question, "--level-column for each level from the top, or --flat")
    return True


def id_columns(columns: dict[str, Profile], levels: list[str]) -> list[str]:
    """For each level, the column that holds a code for each of its categories; or none at all."""
    found: list[str] = []
    whole = routes([columns[c] for c in levels])
    seen: set[str] = set()
    for depth, level in enumerate(levels, 1):
        names = [
            " > ".join(route[:depth]) * bool(cell)
            for route, cell in zip(whole, columns[level].cells, strict=True)
        ]
        at = list(columns).index(level)
        for column in list(columns.values())[max(0, at - 1) : at + 2]:
            is_code = column.kind in ("number", "code") and column.name not in levels
            is_beside = list(map(bool, column.cells)) == list(map(bool, names))
            own = Profile(level, names)
            if (
                is_code
                and is_beside
                and not seen & column.values
                and column.determines(own)
                and own.determines(column)
            ):
                found.append(column.name)
                seen |= column.values
                break
    return found if len(found) == len(levels) > 1 else []
