"""Cuts a column into a few bins, each of which is a condition on it."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from graphcat.rounding import two_figures

_RANGES = 8  # roughly
_TAIL = 0.02  # the share of the documents, at each end, that an open range may take
_CROWDED = 0.6  # with more of the documents in one range, equal widths show too little


class Bin(NamedTuple):
    label: str
    tests: Sequence[tuple[str, str]]  # a sign, and a value


class Bins(NamedTuple):
    unit: str
    bins: list[Bin]
    # Gives one value for all that the tests treat alike, so that few need to be tested.
    coarse: Callable[[Any], Any]
    others: Sequence[Bin] = ()
    more_values: int = 0


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)


def written(value: Any) -> str:
    """As a condition names it."""
    if isinstance(value, date):
        return value.isoformat()[:10]
    return str(value).removesuffix(".0") if is_number(value) else str(value)


def commonest(documents: Mapping[Any, int], limit: int) -> Bins:
    """`documents` counts each value. Case makes no difference, as it makes none to a condition."""
    sizes, labels = Counter[str](), dict[str, str]()
    for value in sorted(documents, key=documents.__getitem__, reverse=True):
        text = written(value)
        sizes[text.casefold()] += documents[value]
        labels.setdefault(text.casefold(), text)
    shown = [labels[key] for key, _ in sizes.most_common(limit)]
    if all(map(is_number, documents)):
        shown.sort(key=float)
    bins, keys = [Bin(text, [("=", text)]) for text in shown], set(map(str.casefold, shown))
    # Longer than any that is shown, it stands for all the other texts.
    other = "?" * (1 + max(map(len, keys), default=0))

    def coarse(value: Any) -> Any:
        return other if isinstance(value, str) and value.casefold() not in keys else value

    return Bins("value", bins, coarse, more_values=len(sizes) - len(shown))


def ranges(documents: Mapping[Any, int]) -> Bins:
    """`documents` counts each number. The first and the last range are open."""
    numbers = np.repeat(np.array(list(documents), float), list(documents.values()))
    edges: list[Any] = _edges(numbers)
    edges = [int(edge) if edge.is_integer() and abs(edge) < 2**53 else edge for edge in edges]
    is_whole = all(isinstance(number, int) for number in (*documents, *edges))
    shown = "{:,}".format if max(map(abs, edges)) >= 10_000 else str  # a year has no comma
    bins = [Bin(f"Under {shown(edges[0])}", [("<", str(edges[0]))])]
    for low, high in pairwise(edges):
        upper = f"under {shown(high)}" if not is_whole else shown(high - 1)
        label = shown(low) if upper == shown(low) else f"{shown(low)} to {upper}"
        bins.append(Bin(label, [(">=", str(low)), ("<", str(high))]))
    bins.append(Bin(f"{shown(edges[-1])} or more", [(">=", str(edges[-1]))]))
    lows = [-math.inf, *edges]
    return Bins("range", bins, lambda v: lows[bisect_right(edges, v)] if is_number(v) else v)


def _edges(numbers: np.ndarray) -> list[float]:
    """Round numbers: equally spaced, unless that crowds most documents into one range."""
    low, high = np.quantile(numbers, [_TAIL, 1 - _TAIL], method="nearest").tolist()
    if 0 < (width := (high - low) / _RANGES) < math.inf:
        power = 10.0 ** math.floor(math.log10(width))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= width)
        multiples = range(math.floor(low / step), math.floor(high / step) + 1)
        edges = sorted({float(f"{multiple * step:.15g}") for multiple in multiples})
        if np.bincount(np.searchsorted(edges, numbers, "right")).max() <= _CROWDED * len(numbers):
            return edges
    quantiles = np.quantile(np.unique(numbers), np.arange(_RANGES) / _RANGES, method="nearest")
    return sorted(set(map(two_figures, quantiles)))
