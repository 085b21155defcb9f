"""Judges language models by their answers, and finds which of those answers decide a text's tags.

A model is taken to know the right answer for some share of the texts, its reliability, and to
answer the rest as it would any text. So one that always gives the same answer has a reliability
of 0, however often that answer is right. This is Cohen's kappa, against a reference that is itself
right only with a known chance.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from graphcat.decision import MOST_TAGS, Decision, Limits
from graphcat.model_answers import ModelAnswer

MOST_CONFIDENCE = 0.85  # a model is tested mostly on easy texts, and then asked about hard ones
LEAST_RELIABILITY = 0.2
# Where graphcat is usually sure, a model needs more: this, times the square of that confidence.
_BAR = 0.65
_CLEARLY = 2.5  # standard deviations by which a model must beat luck, unless it reaches `_BAR`
_PERSON = 3.0  # a person's answer weighs as much as this many of graphcat's surest tags
_SURE = 8  # the power of a tag's chance that is its weight, as only the surest are a fair test
_OF_A_CATEGORY = 2.0  # the most weight of one category's tags, which may all share one mistake
_PRIOR, _PRIOR_WEIGHT = 0.7, 0.5  # the reliability that is assumed before any test


class Reference(NamedTuple):
    """What is known of a text without any model."""

    about: frozenset[str]
    chance: float  # that this is right
    is_person: bool = False


@dataclass
class Judgement:
    model: str
    answers: int
    reliability: float
    is_refused: bool  # its answers then decide nothing, and teach nothing
    by_people: int  # its answers that a person has given too
    agreed: int  # of those


@dataclass
class Verdict:
    """A model's answer that stands as a text's tags."""

    text_hash: str
    model: str
    tags: dict[str, float]

    def over(self, own: Decision, refused: Collection[str], limits: Limits) -> Decision:
        """Takes the place of graphcat's own decision, unless a person has ruled it all out."""
        allowed = {id: sure for id, sure in self.tags.items() if id not in refused}
        if self.tags and not allowed:
            return own
        kept = [id for id, sure in allowed.items() if sure >= (limits.min_confidence or 0)]
        guess = next(iter(allowed), own.guess)
        said = "chose this" if allowed else "found that no category fits"
        unsure = " Its answer is under --min-confidence." * (bool(allowed) and not kept)
        return replace(
            own,
            guess=guess,
            tags={id: allowed[id] for id in kept[: limits.top or MOST_TAGS]},
            reason=f"The language model {self.model} {said}.{unsure}",
            alternatives=[id for id in own.chances if id != guess][: len(own.alternatives)],
            model=self.model,
        )


@dataclass
class Judged:
    models: list[Judgement] = field(default_factory=list)  # the most reliable first
    verdicts: list[Verdict] = field(default_factory=list)


def judge(
    answers: Sequence[Sequence[ModelAnswer]], references: Sequence[Reference], usual: float
) -> list[Judgement]:
    """Takes each text's answers and its reference, and the usual chance of graphcat's guess."""
    by_model = defaultdict(list)
    for given, reference in zip(answers, references, strict=True):
        for answer in given:
            by_model[answer.model].append((frozenset(answer.about), reference))
    least = max(LEAST_RELIABILITY, _BAR * usual**2)
    found = (_judgement(model, pairs, least) for model, pairs in by_model.items())
    return sorted(found, key=lambda one: (-one.reliability, one.model))


def _judgement(
    model: str, pairs: Sequence[tuple[frozenset[str], Reference]], least: float
) -> Judgement:
    said, references = zip(*pairs, strict=True)
    habits, right = Counter(said), [reference.about for reference in references]
    agrees = np.array(list(map(_agree, said, right)))
    anywhere = {one: sum(n for s, n in habits.items() if _agree(s, one)) for one in set(right)}
    luck = (np.array([anywhere[one] for one in right]) - agrees) / max(1, len(said) - 1)
    chances = np.array([reference.chance for reference in references])
    is_person = np.array([reference.is_person for reference in references])
    weights = np.where(is_person, _PERSON, _weights(chances * ~is_person, right))
    shown = weights @ (agrees - luck) + _PRIOR * _PRIOR_WEIGHT
    reliability = round(
        min(1.0, max(0.0, shown / (_PRIOR_WEIGHT + max(0, weights @ (chances - luck))))), 3
    )
    lead = chances @ (agrees - luck) / np.sqrt(chances**2 @ (luck * (1 - luck)) + 1e-6)
    is_refused = bool(reliability < least or (reliability < _BAR and lead < _CLEARLY))
    counts = int(is_person.sum()), int(agrees[is_person].sum())
    return Judgement(model, len(said), float(reliability), is_refused, *counts)


def _weights(chances: np.ndarray, categories: Sequence[frozenset[str]]) -> np.ndarray:
    weights = (chances / max(0.5, chances.max())) ** _SURE
    totals = defaultdict[frozenset[str], float](float)
    for category, weight in zip(categories, weights.tolist(), strict=True):
        totals[category] += weight
    return np.asarray(weights / np.maximum(1, [totals[one] / _OF_A_CATEGORY for one in categories]))


def _agree(one: frozenset[str], other: frozenset[str]) -> bool:
    return bool(one & other) or one == other


def best_answer(
    answers: Sequence[ModelAnswer], models: Sequence[Judgement]
) -> tuple[ModelAnswer, float] | None:
    """That of the most reliable model, unless it is refused. Also gives the reliability."""
    given = {answer.model: answer for answer in answers if not answer.is_test}
    found = (
        (given[m.model], m.reliability) for m in models if m.model in given and not m.is_refused
    )
    return next(found, None)


def verdict(
    text_hash: str, answer: ModelAnswer, reliability: float, chances: dict[str, float]
) -> Verdict | None:
    """`chances` are graphcat's without this answer. Whichever is likelier to be right decides."""
    guess = max(chances, key=chances.__getitem__, default=None)
    if guess and guess not in answer.about and chances[guess] > reliability:
        return None
    least = min(reliability, MOST_CONFIDENCE)
    tags = {id: round(max(least, chances.get(id, 0)), 5) for id in answer.about}
    return Verdict(text_hash, answer.model, dict(sorted(tags.items(), key=lambda tag: -tag[1])))
