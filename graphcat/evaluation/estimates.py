"""Accuracy and each category's share, with 95% intervals, from a random sample of answers.

Shares use prediction-powered inference: the count of tags, plus the sample's mean error. Each tag
counts only as far as tags agree with answers in the sample (Angelopoulos, Duchi and Zrnic's PPI++).
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from graphcat.corrections import Correction
from graphcat.progress import counted
from graphcat.taxonomy import Taxonomy

FEWEST = 10  # answers from which anything is estimated
_Z = 1.96


class Interval(NamedTuple):
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        digits = int(self.high < 0.1)
        return f"{self.value:.{digits}%} ({self.low:.{digits}%} to {self.high:.{digits}%})"


class Checked(NamedTuple):
    """One document of the sample. Its guess and tags are as if its answer had not been taught."""

    id: str
    labels: Sequence[str]
    guess: str | None
    tags: Sequence[str]
    is_right: bool


@dataclass(frozen=True)
class Estimate:
    answers: int
    accuracy: Interval  # of the guess, on the documents that nobody has checked
    shares: dict[str, Interval]  # of all documents, by category path
    more_answers: int  # that would make the intervals half as wide, or else all that are left
    unanswered: int = 0  # documents that belong in the sample, and have no answer

    @property
    def advice(self) -> str:
        gain = "halve them" if self.more_answers == 3 * self.answers else "check every document"
        return f"{counted(self.more_answers, 'more answer')} would {gain}"

    def as_record(self) -> dict[str, Any]:
        """For JSON, in which an interval's three numbers need their names."""
        shares = {path: share._asdict() for path, share in self.shares.items()}
        return vars(self) | {"accuracy": self.accuracy._asdict(), "shares": shares}


def wilson(right: int, total: int) -> Interval:
    middle = (right + _Z**2 / 2) / (total + _Z**2)
    half = _Z * math.sqrt(right * (total - right) / total + _Z**2 / 4) / (total + _Z**2)
    return Interval(right / total, max(0.0, middle - half), min(1.0, middle + half))


def estimate(
    sample: Sequence[Checked],
    known: Sequence[Sequence[str]],
    tagged: Mapping[str, int],
    unchecked: int,
    taxonomy: Taxonomy,
) -> Estimate | None:
    """`known` holds the labels of all answered documents, the sample's among them.

    `tagged` counts the tags in or below each category among the `unchecked` documents.
    """
    size, total = len(sample), unchecked + len(known)
    if size < FEWEST:
        return None
    truths = [taxonomy.with_ancestors(checked.labels) for checked in sample]
    tags = [taxonomy.with_ancestors(checked.tags) for checked in sample]
    true, given, both = Counter[str](), Counter[str](), Counter[str]()
    for truth, found in zip(truths, tags, strict=True):
        true.update(truth)
        given.update(found)
        both.update(truth & found)
    certain = Counter(id for labels in known for id in taxonomy.with_ancestors(labels))
    usual_precision, shares = (both.total() + 0.5) / (given.total() + 1), {}
    for id in taxonomy.ids:
        # One imagined tag of the usual precision keeps a single sampled tag from settling this.
        precision = (both[id] + usual_precision) / (given[id] + 1)
        missed = (true[id] - both[id]) / (size - given[id] + 1)
        power = max(0.0, precision - missed)
        error = (true[id] - power * given[id]) / size
        squares = true[id] - 2 * power * both[id] + power**2 * given[id]
        # So do imagined errors, for a category whose documents the sample has mostly missed.
        variance = (squares + 1.5) / (size + 1) - error**2
        half = _Z * math.sqrt(max(variance, 0) * (unchecked**2 / size + unchecked))
        count = power * tagged.get(id, 0) + error * unchecked
        bounds = (
            min(max(n, 0), unchecked) + certain[id] for n in (count, count - half, count + half)
        )
        shares[taxonomy.path[id]] = Interval(*(round(n / total, 5) for n in bounds))
    accuracy = wilson(sum(checked.is_right for checked in sample), size)
    return Estimate(size, accuracy, shares, min(3 * size, unchecked))


def is_right(
    guess: str | None, tags: Sequence[str], labels: Sequence[str], taxonomy: Taxonomy
) -> bool:
    """Where nothing fits a document, it is right to give it no tag."""
    if not labels:
        return not tags
    return bool(guess and taxonomy.lineage(guess).intersection(labels))


def known_labels(
    sample: Sequence[Checked], corrections: Mapping[str, Correction], taxonomy: Taxonomy
) -> dict[str, Sequence[str]]:
    """The labels of the documents whose tags need no estimate."""
    whole = {id: c.about for id, c in corrections.items() if c.is_whole(taxonomy)}
    return {checked.id: checked.labels for checked in sample} | whole
