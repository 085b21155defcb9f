"""Counts the categories for each value, range or period of a column."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from graphcat.documents.bins import Bin, Bins, commonest, is_number, ranges
from graphcat.documents.conditions import ValueTest, condition
from graphcat.documents.periods import day_of, periods
from graphcat.evaluation.trends import directions
from graphcat.overview import Group, Split
from graphcat.workspace.snapshot import Column, Snapshot

_VALUES = 40  # that get a group of their own
_NUMBERS = 15  # more different ones than this are put in ranges
_ODD = 5  # texts, such as "n/a", that get a group beside dates or ranges


def date_columns(found: Snapshot) -> list[str]:
    """The fullest first, and among equals, one that says when a document came to be."""
    dated = {
        name: sum(day_of(value) is not None for value in values)
        for name, values in found.sampled_values.items()
    }
    names = [name for name, count in dated.items() if 2 * count > len(found.sampled_values[name])]
    begun = re.compile(r"^date$|creat|submit|receiv|publish|open|sent", re.IGNORECASE)
    return sorted(names, key=lambda name: (-dated[name], not begun.search(name)))


def telling_column(found: Snapshot) -> str | None:
    """The first whose few values recur, for a split that nobody has chosen."""
    dated = date_columns(found)
    for name, values in found.sampled_values.items():
        if name not in dated and 2 <= len(set(map(str, values))) <= min(_NUMBERS, len(values) / 3):
            return name
    return None


class Splitter:
    """Each group is counted by the very conditions that it is given."""

    def __init__(self, found: Snapshot, where: Sequence[str], chosen: np.ndarray) -> None:
        self._found, self._where, self._chosen = found, where, chosen
        self._tags = found.rolled_up.only(chosen[found.rolled_up.rows])

    def split(self, name: str, *, monthly: bool = False) -> Split:
        column = self._found.column(name)
        sizes = np.bincount(column.codes[self._chosen[column.rows]], minlength=len(column.values))
        documents = Counter[Any]()
        for value, size in zip(column.values, sizes.tolist(), strict=True):
            if size:
                documents[str(value).lower() if isinstance(value, bool) else value] += size
        plan = _plan(documents, monthly)
        column = column.mapped(plan.coarse)
        groups, others = (
            [self._group(column, bin) for bin in bins]
            for bins in (plan.bins, [*plan.others, Bin("No value", [("=", "")])])
        )
        others = [group for group in others if group.documents]
        split = Split(column.name, plan.unit, groups, others, plan.more_values)
        if split.is_dated:
            self._add_trends(split, column, plan.bins)
        else:
            split.groups = [group for group in groups if group.documents]
        return split

    def _group(self, column: Column, bin: Bin) -> Group:
        chosen, ids = self._chosen.copy(), self._found.taxonomy.ids
        for test in (ValueTest(column.name, sign, value) for sign, value in bin.tests):
            chosen &= column.has(test, len(chosen)) == test.is_wanted
        counts = np.bincount(self._tags.categories[chosen[self._tags.rows]]).tolist()
        return Group(
            int(chosen.sum()),
            [*self._where, *(condition(column.name, *test) for test in bin.tests)],
            bin.label,
            {id: count for id, count in zip(ids, counts, strict=False) if count},
        )

    def _add_trends(self, split: Split, column: Column, bins: Sequence[Bin]) -> None:
        totals = np.array([group.documents for group in split.groups])
        if np.count_nonzero(totals) < 2:
            return
        middle = 1 + int(np.abs(totals.cumsum()[:-1] - totals.sum() / 2).argmin())
        for part in (bins[:middle], bins[middle:]):
            label = " to ".join(dict.fromkeys([part[0].label, part[-1].label]))
            tests = [(">=", part[0].tests[0][1]), ("<=", part[-1].tests[-1][1])]
            split.halves.append(self._group(column, Bin(label, tests)))
        ids = list(dict.fromkeys(id for group in split.groups for id in group.categories))
        counts = np.array([[group.categories.get(id, 0) for id in ids] for group in split.groups])
        for id, direction in zip(ids, directions(counts, totals).tolist(), strict=True):
            before, after = (half.share(id) for half in split.halves)
            if direction * (after - before) > 0:  # the two figures beside it must bear it out
                split.trends[id] = "rising" if direction > 0 else "falling"


def _plan(documents: Counter[Any], monthly: bool) -> Bins:
    dates = Counter({value: size for value, size in documents.items() if day_of(value)})
    numbers = Counter({value: size for value, size in documents.items() if is_number(value)})
    if 2 * dates.total() > documents.total():
        plan, odd = periods(dates, monthly=monthly), documents - dates
    elif 2 * numbers.total() > documents.total() and len(numbers) > _NUMBERS:
        plan, odd = ranges(numbers), documents - numbers
    else:
        plan = commonest(documents, _VALUES)
        if not (more := plan.more_values):
            return plan
        tests = [("!=", ""), *(("!=", bin.tests[0][1]) for bin in plan.bins)]
        return plan._replace(others=[Bin(f"and {more:,} more", tests)])
    rest = commonest(odd, _ODD)
    return Bins(
        plan.unit,
        plan.bins,
        lambda value: value if value in odd else plan.coarse(value),
        [*plan.others, *rest.bins],
        rest.more_values,
    )
