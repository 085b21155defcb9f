"""One document's keyword network, and the sequence that grows through it."""

import math
from collections.abc import Iterable, Mapping
from itertools import combinations

import networkx as nx

from graphcat.keywords.distances import DISTANCES
from graphcat.options import KeywordOptions

DAMPING = 0.85
LONGEST = 4
_ROUNDING = 1e-12  # a path that only equals the direct hop still grows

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


def as_graph(keywords: Iterable[str], edges: Iterable[Edge]) -> nx.Graph:
    graph: nx.Graph = nx.Graph()
    graph.add_nodes_from(keywords)
    graph.add_edges_from((m, n, {"gcd": gcd, "bb": shared}) for m, n, gcd, shared in edges)
    return graph


def pagerank(graph: nx.Graph) -> dict[str, float]:
    """One iteration from uniform scores (section 3.1.2). Lone nodes share theirs with all."""
    size, degree = len(graph), dict(graph.degree)
    lone = sum(not links for links in degree.values())
    return {
        node: round(
            (1 - DAMPING + DAMPING * (lone / size + math.fsum(1 / degree[n] for n in near))) / size,
            6,
        )
        for node, near in graph.adjacency()
    }


def grow(graph: nx.Graph, rank: Mapping[str, float]) -> list[str]:
    """Hop-by-hop routing from the core, equation 4. Ties go to the earlier name."""
    if not graph:
        return []
    links = dict(graph.adjacency())

    def hop(m: str, n: str) -> float:
        return links[m][n]["bb"] * rank[n] * links[m][n]["gcd"] ** 2

    core = min(graph, key=lambda node: (-rank[node], node))
    path, total = [core], 0.0
    while len(path) < LONGEST:
        steps = {n: hop(path[-1], n) for n in links[path[-1]] if n not in path}
        valid = [
            n
            for n, step in steps.items()
            if len(path) == 1
            or (n in links[core] and (total + step) / len(path) >= hop(core, n) - _ROUNDING)
        ]
        if not valid:
            break
        path.append(min(valid, key=lambda n: (-steps[n], n)))
        total += steps[path[-1]]
    return path
