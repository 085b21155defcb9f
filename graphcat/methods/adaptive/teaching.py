"""Teaches people's answers together with those of language models."""

from collections.abc import Callable, Sequence

import numpy as np

from graphcat.corpus.vectors import best_columns
from graphcat.corrections import Correction
from graphcat.methods.adaptive.answers import CANDIDATES, MOST_ANSWERS, AnswerLayer
from graphcat.methods.adaptive.judging import Judged, Reference, best_answer, judge, verdict
from graphcat.methods.adaptive.readings import Readings
from graphcat.model_answers import ModelAnswer
from graphcat.taxonomy import Taxonomy

# Takes texts, their answers, and how reliable each answer is.
Fit = Callable[[Readings, Sequence[Correction], Sequence[float]], AnswerLayer]
# Takes a layer, or none. Gives each text's chances, had it not been answered, and their ids.
LeftOut = Callable[[Readings, AnswerLayer | None], tuple[np.ndarray, Sequence[str]]]
_AT_ONCE = 1000  # texts


def teach(
    texts: Readings,
    corrections: Sequence[Correction | None],
    answers: Sequence[Sequence[ModelAnswer]],
    taxonomy: Taxonomy,
    fit: Fit,
    left_out: LeftOut,
    usual: float,
) -> tuple[AnswerLayer | None, Judged]:
    """Of several answers about one text, the last counts. A refused model leaves no trace.

    `usual` is the mean chance of a guess from the names alone.
    """
    people = {
        key: (row, c)
        for row, (key, c) in enumerate(zip(texts.hashes, corrections, strict=True))
        if c is not None
    }
    lessons = [(*people[key], 1.0) for key in sorted(people)]

    def fitted() -> AnswerLayer | None:
        if not lessons:
            return None
        rows, given, reliabilities = zip(*lessons[:MOST_ANSWERS], strict=True)
        return fit(texts.select(rows), given, reliabilities)

    def likeliest(rows: Sequence[int], layer: AnswerLayer | None) -> list[dict[str, float]]:
        found = []
        for start in range(0, len(rows), _AT_ONCE):
            chances, ids = left_out(texts.select(rows[start : start + _AT_ONCE]), layer)
            for row, columns in zip(
                chances, best_columns(chances, CANDIDATES).tolist(), strict=True
            ):
                found.append({ids[column]: float(row[column]) for column in columns})
        return found

    layer, by_hash = fitted(), dict[str, tuple[int, list[ModelAnswer]]]()
    for row, given in enumerate(answers):
        if given:
            by_hash.setdefault(texts.hashes[row], (row, []))[1].extend(given)
    if not by_hash:
        return layer, Judged()
    rows, given_each = zip(*(by_hash[key] for key in sorted(by_hash)), strict=True)
    references = [
        _reference(people.get(texts.hashes[row], (row, None))[1], chances, taxonomy)
        for row, chances in zip(rows, likeliest(rows, layer), strict=True)
    ]
    models = judge(given_each, references, usual)
    best = {
        row: found
        for row, given in zip(rows, given_each, strict=True)
        if (found := best_answer(given, models))
    }
    nothing = Correction(not_about=tuple(taxonomy.children[None]))
    more = [
        (row, Correction(answer.about, only=True) if answer.about else nothing, reliability)
        for row, (answer, reliability) in best.items()
        if texts.hashes[row] not in people
    ]
    if more:
        lessons += more
        layer = fitted()
    pairs = zip(best.items(), likeliest(list(best), layer), strict=True)
    verdicts = (verdict(texts.hashes[row], *found, chances) for (row, found), chances in pairs)
    return layer, Judged(models, list(filter(None, verdicts)))


def _reference(
    person: Correction | None, chances: dict[str, float], taxonomy: Taxonomy
) -> Reference:
    if person is not None and (person.about or person.is_whole(taxonomy)):
        below = taxonomy.with_descendants(taxonomy.column.keys() & person.about)
        return Reference(frozenset(below), 1.0, is_person=True)
    refused = person.refused(taxonomy) if person else set()
    guess, chance = next(((id, p) for id, p in chances.items() if id not in refused), ("", 0.0))
    return Reference(frozenset([guess]), chance)
