"""A group of documents as a topic that a person can judge: its name, parent and keywords."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from graphcat.corpus.vectors import unit
from graphcat.keywords.categories import evidence_of, telling
from graphcat.keywords.use import Used
from graphcat.taxonomy import Taxonomy
from graphcat.taxonomy.graph import fold

_KEYWORDS = 8


@dataclass
class Proposal:
    number: int
    name: str
    parent: str | None  # a path
    keywords: list[str]
    quotes: list[str]  # they become its examples
    documents: list[str]  # ids, the most typical first
    now_in: str | None  # the category that most of them are guessed to be in
    accepted: str | None = None  # the path that it was added as


def keywords_of(
    used: Sequence[Used], centre: np.ndarray, embed: Callable[[Sequence[str]], np.ndarray]
) -> list[str]:
    if not used:
        return []
    scores = telling(evidence_of(used), embed([word.name for word in used]), unit(centre))
    return [used[at].name for at in np.argsort(-scores, kind="stable")[:_KEYWORDS].tolist()]


def name_from(keywords: Sequence[str], taken: Container[str], language: str) -> str | None:
    """The best keyword that is no category's name yet, with the next if that says more."""
    free = [word for word in keywords if fold(word) not in taken]
    if not free:
        return None
    stems = {part[:4] for part in fold(free[0]).split()}
    others = [
        word for word in free[1:3] if stems.isdisjoint(part[:4] for part in fold(word).split())
    ]
    joint = " and " if language == "en" else " & "
    pairs = (free[0] + joint + other for other in others if " " not in free[0])
    name = next((pair for pair in pairs if fold(pair) not in taken), free[0])
    return name[0].upper() + name[1:]


def likely_parent(guesses: Sequence[str], taxonomy: Taxonomy) -> str | None:
    """The narrowest branch that holds most of them. Never a leaf, which would stop matching."""
    votes = Counter(
        id for guess in guesses for id in taxonomy.lineage(guess) if taxonomy.children[id]
    )
    most: Iterable[str] = (id for id, count in votes.items() if 2 * count > len(guesses))
    return max(most, key=lambda id: (taxonomy.level[id], votes[id], id), default=None)
