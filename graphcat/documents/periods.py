"""Cuts a column of dates into weeks, months, quarters or years."""

import re
from collections import Counter
from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

import numpy as np

from graphcat.documents.bins import Bin, Bins

_UNITS = {1: "month", 3: "quarter", 12: "year", 120: "decade", 1200: "century"}  # by their months
_MOST = 72  # periods that a chart can show
_MOST_THIN, _THIN = 36, 10  # periods, where the usual one has fewer documents than this
_STRAY = 0.01  # the share of the documents, at each end, that may be left off a chart
_WEEKS = range(14, 85)  # a span of days that has too few months to show a trend


def day_of(value: Any) -> date | None:
    """A month that is written as 2024-03 is stored as text."""
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    if isinstance(value, str) and re.fullmatch(r"[12][0-9]{3}-(0[1-9]|1[0-2])", value):
        return date.fromisoformat(f"{value}-01")
    return None


def periods(documents: Mapping[Any, int], *, monthly: bool = False) -> Bins:
    """`documents` counts each date. `monthly` gives each month that occurs, however many do."""
    by_day = Counter[date]()
    for value, count in documents.items():
        by_day[day_of(value) or date.min] += count
    days = sorted(by_day)
    months, counts = np.array(list(map(_month, days))), np.array([by_day[day] for day in days])
    if monthly:
        return Bins("month", [_period(m, 1) for m in np.unique(months).tolist()], _first_day)
    is_short = (days[-1] - days[0]).days in _WEEKS and days[-1].year < date.max.year
    # Dates that all fall on the first of a month stand for their months.
    if is_short and any(day.day > 1 for day in days):
        return _weeks(days[0], days[-1])
    return _months(months, counts)


def _weeks(first: date, last: date) -> Bins:
    starts = range(first.toordinal() - first.weekday(), last.toordinal() + 1, 7)
    weeks = [(str(date.fromordinal(day)), str(date.fromordinal(day + 6))) for day in starts]
    bins = [Bin(start, [(">=", start), ("<=", end)]) for start, end in weeks]
    return Bins("week", bins, lambda value: day_of(value) if isinstance(value, date) else value)


def _months(months: np.ndarray, counts: np.ndarray) -> Bins:
    ends = np.searchsorted(counts.cumsum(), np.array([_STRAY, 1 - _STRAY]) * counts.sum())
    low, high = months[ends].tolist()
    # A few dates far from all the others, such as 1970-01-01, would squeeze the chart.
    reach = max(6, (high - low) // 2)
    is_near = (months >= low - reach) & (months <= high + reach)
    near = months[is_near]
    for step in _UNITS:
        first, last = int(near[0]) // step, int(near[-1]) // step
        sizes = np.bincount(near // step - first, counts[is_near])
        if len(sizes) <= (_MOST_THIN if np.median(sizes) < _THIN else _MOST):
            break
    bins = [_period(number * step, step) for number in range(first, last + 1)]
    start, end = _written(first * step), _written((last + 1) * step - 1)
    strays = [Bin(f"Before {start}", [("<", start)]), Bin(f"After {end}", [(">", end)])]
    return Bins(_UNITS[step], bins, _first_day, strays)


def _period(month: int, step: int) -> Bin:
    start, year = _written(month), month // 12
    if step == 1:
        return Bin(start, [("=", start)])
    label = {3: f"{year} Q{month % 12 // 3 + 1}", 12: str(year)}.get(step, f"{year}s")
    return Bin(label, [(">=", start), ("<=", _written(month + step - 1))])


def _month(day: date) -> int:
    return 12 * day.year + day.month - 1


def _written(month: int) -> str:
    return f"{month // 12:04}-{month % 12 + 1:02}"


def _first_day(value: Any) -> Any:
    return date(value.year, value.month, 1) if isinstance(value, date) else value
