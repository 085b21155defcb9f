"""Finds the columns that hold labels: by their names, and by whether they name categories."""

import re
from collections.abc import Collection, Sequence
from functools import cache
from itertools import islice
from typing import Any

from graphcat.documents.columns import cell_text, stated_column
from graphcat.documents.label_cells import references
from graphcat.files.file import File
from graphcat.files.profiles import Profile
from graphcat.files.tables import column_key, named
from graphcat.progress import some
from graphcat.taxonomy import Taxonomy

ANSWERS = ("correct", "correction")  # as `review` writes it
USUAL = (
    ("labels", "label", "gold"),
    ("categories", "category", "topics", "topic", "tags", "tag", "class"),
)
_COMPUTED = ("guess", "tagged", "alternatives", "keywords")  # by graphcat, so nobody's labels
_SAMPLE = 100  # filled cells of a column


def label_columns(
    file: File,
    records: Sequence[dict[str, Any]],
    taxonomy: Taxonomy,
    stated: str | None,
    taken: Collection[str | None],
    *,
    required: bool,
) -> list[str]:
    """One column with its repeats. `taken` are those that have another role."""
    names = list({name: None for record in records for name in record})
    if stated:
        of_object = named(names, [column_key(stated), column_key(f"{stated}.name")])
        first = stated if stated in names or not of_object else of_object[0]
        return _with_repeats(stated_column(file, names, first), names)
    if answers := named(names, ANSWERS):
        return answers[:1]

    @cache
    def cells(name: str) -> list[Any]:
        return list(islice(filter(cell_text, (r.get(name) for r in records)), _SAMPLE))

    @cache
    def share(name: str) -> float:
        fitting = (any(map(taxonomy.matches, references(c, taxonomy))) for c in cells(name))
        return sum(fitting) / max(1, len(cells(name)))

    groups = [named(names, group) for group in USUAL]
    if usual := next(filter(None, ([n for n in group if share(n)] for group in groups)), None):
        return _one_of(file, usual, names)
    unfitting = next(filter(None, groups), [])
    if not required:
        return unfitting[:1]
    free = [name for name in names if name not in taken and column_key(name) not in _COMPUTED]
    kinds = {name: Profile(name, list(map(cell_text, cells(name)))).kind for name in free}
    # The numbers of a rating may all be categories' ids too.
    fitting = [n for n in free if (kinds[n] != "number" or not free[1:]) and share(n) >= 0.5]
    if unfitting and fitting and cells(unfitting[0]):
        cause = f"'{unfitting[0]}' names no category, but '{fitting[0]}' does."
        raise file.error(f"{cause} Choose with --label-column.")
    if not unfitting and not fitting:
        cause = (
            f"no labels among {some(names, 20)}: none holds the categories of '{taxonomy.name}'."
        )
        raise file.error(f"{cause} Choose with --label-column.")
    return _with_repeats(unfitting[0], names) if unfitting else _one_of(file, fitting, names)


def _one_of(file: File, found: list[str], names: list[str]) -> list[str]:
    chosen = _with_repeats(min(found, key=names.index), names)
    if any(name not in chosen and name != f"{chosen[0]}.name" for name in found):
        raise file.error(f"the label could be in {some(found)}. Choose with --label-column.")
    return chosen


def _with_repeats(name: str, names: list[str]) -> list[str]:
    """A repeated heading gains its column's number here, and `.1` or `.2` in pandas."""
    return [
        other
        for number, other in enumerate(names, 1)
        if re.fullmatch(rf"{re.escape(name)}(?:\.\d+| {number})?", other)
    ]
