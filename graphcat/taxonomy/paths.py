"""Finds the mark that separates the levels of paths, from the paths themselves."""

from collections import Counter
from collections.abc import Sequence

from graphcat.taxonomy.graph import split_path
from graphcat.taxonomy.layout import Layout

_ARROWS = ("-->", "->", "=>", ">>", "»", "›", "→", "::")
_ALSO_IN_NAMES = (" / ", "/", "\\", "|", ": ", ":")


def separator_of(paths: Sequence[str], layout: Layout) -> str:
    """`>`, unless another mark is common and what comes before it recurs, as a parent does."""
    if layout.separator or layout.flat:
        return layout.separator or ">"
    distinct = list(dict.fromkeys(filter(None, paths)))
    for mark in (*_ARROWS, ">", *_ALSO_IN_NAMES):
        marked = [path for path in distinct if mark in path]
        if mark == ">" and any(split_path(path)[1:] for path in marked):
            break
        if mark == ">" or not marked or all("://" in path for path in marked):
            continue
        heads = Counter(split(path, mark)[0] for path in distinct)
        shared = sum(heads[split(path, mark)[0]] > 1 for path in marked)
        if mark in _ARROWS:
            if 2 * shared >= len(marked) or len(marked) == len(distinct):
                return mark
        elif shared > 1 and 2 * shared >= len(marked) and 2 * len(marked) >= len(distinct):
            return mark
    return ">"


def split(path: str, mark: str) -> list[str]:
    if mark == ">":
        return split_path(path)
    return [name.strip() for name in path.split(mark) if name.strip()] or [path]
