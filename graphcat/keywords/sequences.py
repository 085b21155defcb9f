"""The keyword sequence that grows through a document's network."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import networkx as nx

from graphcat.keywords.network import Edge

DAMPING = 0.85
LONGEST = 4
_ROUNDING = 1e-12  # a path that only equals the direct hop still grows

_Shape = tuple[frozenset[int], ...]  # each keyword's neighbours, by their numbers


class Ranked(NamedTuple):
    pageranks: dict[str, float]
    sequence: list[str]


def as_graph(keywords: Iterable[str], edges: Iterable[Edge]) -> nx.Graph:
    graph: nx.Graph = nx.Graph()
    graph.add_nodes_from(keywords)
    graph.add_edges_from((m, n, {"gcd": gcd, "bb": shared}) for m, n, gcd, shared in edges)
    return graph


def pageranks(graphs: Sequence[nx.Graph]) -> list[dict[str, float]]:
    """One iteration from uniform scores (section 3.1.2), for each of several networks.

    With their keywords in the order of their degrees, most networks have one of a few shapes.
    """
    orders, shapes = [], []
    for graph in graphs:
        links = dict(graph.adjacency())
        order = {k: at for at, k in enumerate(sorted(links, key=lambda k: len(links[k])))}
        orders.append(order)
        shapes.append(tuple(frozenset(map(order.__getitem__, links[k])) for k in order))
    scores = _pageranks_of(list(dict.fromkeys(shapes)))
    return [
        {keyword: scores[shape][order[keyword]] for keyword in graph}
        for graph, order, shape in zip(graphs, orders, shapes, strict=True)
    ]


def _pageranks_of(shapes: Sequence[_Shape]) -> dict[_Shape, list[float]]:
    """One call on their union is far quicker than a call for each.

    There, a keyword with no edge is linked to all of its own network, which is where PageRank
    sends its score.
    """
    union: nx.DiGraph = nx.DiGraph()
    union.add_edges_from(
        ((number, keyword), (number, other))
        for number, shape in enumerate(shapes)
        for keyword, near in enumerate(shape)
        for other in near or range(len(shape))
    )
    scores = nx.pagerank(union, DAMPING, max_iter=1, tol=math.inf, weight=None)
    # Rounding twice keeps a score that ends in 5 from depending on the size of the union.
    return {
        shape: [
            round(round(scores[number, k] * len(union) / len(shape), 12), 6)
            for k in range(len(shape))
        ]
        for number, shape in enumerate(shapes)
    }


def sequences_of(networks: Sequence[tuple[Iterable[str], Iterable[Edge]]]) -> list[Ranked]:
    """For each network, given as its keywords and edges."""
    graphs = [as_graph(*network) for network in networks]
    pairs = zip(graphs, pageranks(graphs), strict=True)
    return [Ranked(ranks, grow(graph, ranks)) for graph, ranks in pairs]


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
