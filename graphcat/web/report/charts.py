"""Lays out a category's share over time, in a box of 100 by 100."""

import math
from dataclasses import dataclass
from itertools import groupby

from graphcat.overview import Group, Split

FEW = 10  # a share of fewer documents than this says little


@dataclass
class Point:
    group: Group
    documents: int
    x: float
    y: float
    is_thin: bool


@dataclass
class Chart:
    top: float  # the share at the upper edge
    width: float  # of one period
    points: list[Point]  # less the periods with no document
    line: str  # an SVG path, which breaks at each period with few documents or none


def chart(split: Split, id: str) -> Chart:
    groups, width = split.groups, 100 / len(split.groups)
    shares = [group.share(id) for group in groups]
    is_firm = [group.documents >= FEW for group in groups]
    firm = [share for share, is_kept in zip(shares, is_firm, strict=True) if is_kept]
    # One document of one would else set the scale, and flatten all the rest.
    top = _round_up(max(firm, default=0) or max(shares) or 1)
    points = [
        Point(
            group,
            group.categories.get(id, 0),
            round((place + 0.5) * width, 1),
            round(100 - 100 * min(1, share / top), 1),
            not is_firm[place],
        )
        for place, (group, share) in enumerate(zip(groups, shares, strict=True))
    ]
    runs = (run for is_thin, run in groupby(points, lambda p: p.is_thin) if not is_thin)
    line = "".join("M" + "L".join(f"{p.x} {p.y}" for p in run) for run in runs)
    return Chart(top, width, [point for point in points if point.group.documents], line)


def _round_up(share: float) -> float:
    power = 10.0 ** math.floor(math.log10(share))
    return next(power * n for n in (1, 1.5, 2, 3, 4, 5, 6, 8, 10) if power * n >= share * 0.999)
