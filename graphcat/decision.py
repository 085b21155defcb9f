"""From probabilities to tags: one, several, a parent, or none."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from graphcat.model_answers import METHOD_PREFIX
from graphcat.taxonomy import Taxonomy

UNSURE = 0.3  # a guess under this gives way to its parent; higher gives up more right guesses
CLOSE_CALL = 0.25  # as does one under a half, if its siblings together have this much
FURTHER_TAG = 1 / 3  # at about half of the usual F1, one more tag stops paying
HOPELESS = 0.1  # a best tag under this would be nearly always wrong
MOST_TAGS = 5
_ALTERNATIVES = 3


class Tag(NamedTuple):
    path: str
    confidence: float
    id: str


@dataclass(frozen=True)
class Limits:
    """Options that choose among a model's scores. Changing them needs no new fit."""

    top: int | None = None
    min_confidence: float | None = None
    alpha: float = math.inf


@dataclass
class Decision:
    guess: str | None = None
    tags: dict[str, float] = field(default_factory=dict)  # category id to confidence, best first
    reason: str = ""  # why the tags are not simply the guess
    alternatives: list[str] = field(default_factory=list)  # the next likeliest categories
    chances: Mapping[str, float] = field(default_factory=dict)  # if the method gives them
    model: str = ""  # the language model whose answer this is, if any

    def method(self, own: str) -> str:
        """What its tags are said to come from."""
        return METHOD_PREFIX + self.model if self.model else own


def rolled_up(chances: Mapping[str, float], taxonomy: Taxonomy) -> dict[str, float]:
    """Each category's chance, with those below it. Past a total of 1, chances overlap."""
    total = max(1.0, sum(chances.values()))
    sums: dict[str, float] = {}
    best: dict[str, float] = {}
    for id, chance in chances.items():
        share = chance / total
        for above in taxonomy.lineage(id):
            if above in sums:
                sums[above] += share
                if chance > best[above]:
                    best[above] = chance
            else:
                sums[above], best[above] = share, chance
    return {id: min(1.0, max(sums[id], best[id])) for id in sums}


def _gives_way(own: float, parent: float) -> bool:
    return own < UNSURE or (own < 0.5 and parent - own >= CLOSE_CALL)


def decide(
    chances: Mapping[str, float],
    fits: float,
    refused: Collection[str],
    taxonomy: Taxonomy,
    limits: Limits,
) -> Decision:
    """`chances` come best first. `fits` is the chance, from the names, that any category fits."""
    if not chances:
        return Decision(reason="Every category is ruled out.")
    guess, *alternatives = list(chances)[: 1 + _ALTERNATIVES]
    confidence, main, reason = rolled_up(chances, taxonomy), guess, ""
    while (parent := taxonomy.parent[main]) and _gives_way(confidence[main], confidence[parent]):
        main, reason = parent, "The guess is unsure, so the tag is a broader category."
    is_stray = max(fits, confidence[main]) < 0.5
    least = HOPELESS if main == guess else UNSURE  # a tag both broad and unsure says nothing
    if is_stray or (confidence[main] < least and limits.min_confidence is None):
        reason = f"No category fits: the likeliest has a chance of {confidence[main]:.0%}."
        other = taxonomy.catch_all(None)
        if not is_stray or not other or other in refused:
            return Decision(guess, {}, reason, alternatives)
        sure = min(0.9, 1 - fits)
        tags = {other: sure} if sure >= (limits.min_confidence or 0) else {}
        return Decision(other, tags, reason, [guess, *alternatives[:-1]])
    if (other := taxonomy.catch_all(main)) and other not in refused:
        named = (confidence.get(id, 0) for id in taxonomy.children[main] if id != other)
        confidence[other] = confidence[main] - max(named)
        guess = main = other
        reason = "It fits this branch, but none of its named categories."

    def ranked(ids: Iterable[str]) -> list[str]:
        return sorted(ids, key=lambda id: (-round(confidence[id], 6), id))

    if limits.min_confidence is None:
        kept = [main, *ranked(id for id in chances if chances[id] >= FURTHER_TAG and id != guess)]
    else:
        kept = ranked(id for id in confidence if confidence[id] >= limits.min_confidence)
        if main not in kept:
            reason = f"Its best tag has {confidence[main]:.2f}, which is under --min-confidence."
    specific = taxonomy.most_specific(kept)[: limits.top or MOST_TAGS]
    return Decision(guess, {id: confidence[id] for id in specific}, reason, alternatives)
