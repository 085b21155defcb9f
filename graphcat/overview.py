"""What the Overview and the report show. Each count comes with the conditions that it counts."""

from dataclasses import dataclass, field
from typing import Literal

from graphcat.evaluation.estimates import Estimate
from graphcat.quotes import Quote

UNTAGGED_SHOWN = 30

# Why there is no estimate: too few random answers, answers that are not measured yet, too few
# among the chosen documents, conditions on the tags themselves, or unclassified documents.
Unchecked = Literal["sample", "unmeasured", "filter", "tags", "unclassified"]


@dataclass
class Count:
    documents: int
    where: list[str]


@dataclass
class CategoryCount(Count):
    """The documents in or below a category."""

    path: str
    condition: str  # the last of `where`, which also narrows a group to this category
    itself: Count | None  # those tagged with a parent itself


@dataclass
class Group(Count):
    """The documents of one value, range or period of a column."""

    label: str
    categories: dict[str, int]  # by id, less those with no document

    def share(self, id: str) -> float:
        return self.categories.get(id, 0) / max(1, self.documents)


@dataclass
class Split:
    column: str
    unit: str  # "value", "range", or a period such as "month"
    groups: list[Group]  # periods follow each other with no gap, so some may be empty
    others: list[Group]  # what is left over, such as the documents with no value
    more_values: int = 0  # that have no group of their own
    # Only for dates: the earlier and the later documents, and the shares that change over time.
    halves: list[Group] = field(default_factory=list)
    trends: dict[str, Literal["rising", "falling"]] = field(default_factory=dict)

    @property
    def is_dated(self) -> bool:
        return self.unit not in ("value", "range")


@dataclass
class Counts(Count):
    tagged: Count
    untagged: Count
    unclassified: Count  # splits leave these out, as they would lower every share
    categories: dict[str, CategoryCount]  # by id, less those with no document
    splits: list[Split]
    estimate: Estimate | None
    unchecked: Unchecked | None


@dataclass
class Example:
    id: str
    caption: str
    confidence: float
    guess: str | None  # a path
    keywords: list[str]


@dataclass
class Portrait:
    """What the documents of a category, or the untagged ones, are like."""

    keywords: list[str]
    surest: list[Example]  # of untagged documents, just the first ones
    least_sure: list[Example]
    quotes: list[Quote] = field(default_factory=list)
