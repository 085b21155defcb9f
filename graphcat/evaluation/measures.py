"""Accuracy of the guess; precision, recall and F1 of the tags, with ancestors counted."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from graphcat.taxonomy import Taxonomy


@dataclass(frozen=True)
class Outcome:
    gold: Sequence[str]
    tags: Sequence[str]
    guess: str | None


@dataclass(frozen=True)
class Scores:
    precision: float
    recall: float
    f1: float
    support: int  # gold labels


@dataclass
class Evaluation:
    documents: int
    accuracy: float
    untagged: int
    micro: Scores
    macro: Scores  # over the categories that are in the gold labels or the tags
    by_level: dict[int, Scores]
    by_category: dict[str, Scores]
    confusions: list[tuple[str, str, int]]  # gold, guess, documents
    corrected: int = 0  # left out, as a person gave their tags
    unlabelled: int = 0  # rows with an empty label cell
    skipped: list[str] = field(default_factory=list)  # ids and labels that match nothing


def measure(outcomes: Sequence[Outcome], taxonomy: Taxonomy) -> Evaluation:
    right, tagged, wanted = Counter[str](), Counter[str](), Counter[str]()
    confusions = Counter[tuple[str, str]]()
    for outcome in outcomes:
        gold, labels = (
            taxonomy.with_ancestors(outcome.gold),
            set(taxonomy.most_specific(outcome.gold)),
        )
        # A label says nothing of what lies below it, so a finer tag is judged at the label's level.
        tags = {
            id
            for id in taxonomy.with_ancestors(outcome.tags)
            if id in gold or labels.isdisjoint(taxonomy.lineage(id))
        }
        right.update(gold & tags)
        tagged.update(tags)
        wanted.update(gold)
        route = taxonomy.lineage(outcome.guess) if outcome.guess else frozenset()
        if outcome.guess not in outcome.gold and labels.isdisjoint(route):
            guess = taxonomy.path[outcome.guess] if outcome.guess else "(no guess)"
            confusions[taxonomy.path[outcome.gold[0]], guess] += 1

    def scores(ids: Iterable[str]) -> Scores:
        hits, given, true = (sum(counts[id] for id in ids) for counts in (right, tagged, wanted))
        return Scores(hits / (given or 1), hits / (true or 1), 2 * hits / (given + true or 1), true)

    seen = [id for id in taxonomy.ids if tagged[id] or wanted[id]]
    each = [scores([id]) for id in seen]
    levels = sorted({taxonomy.level[id] for id in seen})
    commonest = sorted(confusions.items(), key=lambda item: (-item[1], item[0]))[:10]
    return Evaluation(
        documents=len(outcomes),
        accuracy=1 - confusions.total() / len(outcomes),
        untagged=sum(not outcome.tags for outcome in outcomes),
        micro=scores(seen),
        macro=Scores(
            fmean(s.precision for s in each),
            fmean(s.recall for s in each),
            fmean(s.f1 for s in each),
            wanted.total(),
        ),
        by_level={n: scores([id for id in seen if taxonomy.level[id] == n]) for n in levels},
        by_category={taxonomy.path[id]: s for id, s in zip(seen, each, strict=True)},
        confusions=[(gold, guess, count) for (gold, guess), count in commonest],
    )
