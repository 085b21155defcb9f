"""One document's keyword network."""

import math
from collections.abc import Mapping
from itertools import combinations

from graphcat.keywords.distances import DISTANCES
from graphcat.options import KeywordOptions

Edge = tuple[str, str, float, float]  # two keywords, their GCD and their BB


def build_network(hits: Mapping[str, int], size: int, options: KeywordOptions) -> list[Edge]:
    """The closest or the most spread share of all pairs (Table 1).

    `hits` lists the most telling keywords first. In a small collection most pairs tie, and
    theirs are then the ones kept.
    """
    distance, sign = DISTANCES[options.distance], 1 if options.edges == "closest" else -1
    place = {keyword: i for i, keyword in enumerate(hits)}
    pairs = [
        (sign * round(distance(hits[m], hits[n], size), 6), m, n)
        for m, n in combinations(sorted(hits), 2)
    ]
    pairs.sort(key=lambda pair: (pair[0], max(place[pair[1]], place[pair[2]])))
    kept = pairs[: math.ceil(len(pairs) * options.edge_share)]
    neighbours: dict[str, set[str]] = {keyword: set() for keyword in hits}
    for _, m, n in kept:
        neighbours[m].add(n)
        neighbours[n].add(m)
    return [(m, n, abs(d), round(bb(neighbours[m], neighbours[n]), 6)) for d, m, n in kept]


def bb(neighbours_m: set[str], neighbours_n: set[str]) -> float:
    """Beeferman and Berger's similarity, equation 3: shared neighbours over all neighbours."""
    return len(neighbours_m & neighbours_n) / max(1, len(neighbours_m | neighbours_n))
