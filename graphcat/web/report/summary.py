"""What the report shows, gathered in one pass over the documents."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from graphcat.evaluation.estimates import Estimate
from graphcat.records import Result
from graphcat.taxonomy import Taxonomy

SHOWN = 3  # documents at each end of a category
UNTAGGED_SHOWN = 30
NO_VALUE = "(none)"

Example = tuple[float, str, str]  # confidence, caption, id


@dataclass
class Group:
    documents: int = 0
    keywords: Counter[str] = field(default_factory=Counter)
    ends: list[Example] = field(default_factory=list)  # the least sure first, the surest last

    def add(self, result: Result, confidence: float) -> None:
        self.documents += 1
        self.keywords.update(result.keywords)
        insort(self.ends, (confidence, result.caption[:140], result.id))
        del self.ends[SHOWN : max(SHOWN, len(self.ends) - SHOWN)]

    @property
    def surest(self) -> list[Example]:
        return self.ends[::-1][:SHOWN]

    @property
    def least_sure(self) -> list[Example]:
        return self.ends[:-SHOWN]


@dataclass
class Summary:
    taxonomy: Taxonomy
    where: Sequence[str]
    by: str | None
    profiles: dict[str, list[str]] = field(default_factory=dict)
    documents: int = 0
    unscored: int = 0
    groups: dict[str, Group] = field(default_factory=lambda: defaultdict(Group))
    # The documents that are tagged with a parent itself, and so show under none of its children.
    broad: dict[str, Group] = field(default_factory=lambda: defaultdict(Group))
    untagged: Group = field(default_factory=Group)
    untagged_examples: list[Result] = field(default_factory=list)
    untagged_guesses: Counter[str] = field(default_factory=Counter)
    # For each month or value: its documents under "", and those in each category.
    by_value: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    by_month: bool = False
    estimate: Estimate | None = None

    def add(self, result: Result) -> None:
        self.documents += 1
        confidence: dict[str, float] = {}
        for tag in result.tags:
            if self.taxonomy.children[tag.id]:
                self.broad[tag.id].add(result, tag.confidence)
            for id in self.taxonomy.lineage(tag.id):
                confidence[id] = max(tag.confidence, confidence.get(id, 0))
        for id, sure in confidence.items():
            self.groups[id].add(result, sure)
        if not result.tags and not result.scored:
            self.unscored += 1
        elif not result.tags:
            self.untagged.add(result, 0)
            self.untagged_guesses.update([self.taxonomy.path[result.guess]] if result.guess else [])
            self.untagged_examples += [result][: UNTAGGED_SHOWN - len(self.untagged_examples)]
        if self.by:
            tops = [id for id in confidence if self.taxonomy.level[id] == 1]
            for value in self._values(result.fields.get(self.by)):
                self.by_value[value].update(["", *tops])

    def _values(self, value: Any) -> set[str]:
        if isinstance(value, date):
            self.by_month = True
            return {value.isoformat()[:7]}
        return (
            set(map(str, value))
            if isinstance(value, list)
            else {str(NO_VALUE if value is None else value)}
        )
