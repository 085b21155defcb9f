"""Carries answers to the categories that do the matching, and their decisions back."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from graphcat.corrections import Correction
from graphcat.decision import Decision
from graphcat.taxonomy import Taxonomy


def shown_ids(ids: Iterable[str], taxonomy: Taxonomy) -> list[str]:
    return list(dict.fromkeys(map(taxonomy.shown_as, ids)))


def shown_decisions(decisions: list[Decision], taxonomy: Taxonomy) -> list[Decision]:
    def shown(found: Decision) -> Decision:
        guess = found.guess and taxonomy.shown_as(found.guess)
        others = [id for id in shown_ids(found.alternatives, taxonomy) if id != guess]
        tags, chances = taxonomy.united(found.tags), taxonomy.surest(found.chances)
        return replace(found, guess=guess, tags=tags, alternatives=others, chances=chances)

    return list(map(shown, decisions)) if taxonomy.merges else decisions


def shown_scores(scores: np.ndarray, ids: Sequence[str], taxonomy: Taxonomy) -> np.ndarray:
    """The columns of a merged category's parts, added up."""
    if not taxonomy.merges:
        return scores
    column = {id: at for at, id in enumerate(shown_ids(ids, taxonomy))}
    summed = np.zeros((len(column), len(scores)), scores.dtype)
    np.add.at(summed, [column[taxonomy.shown_as(id)] for id in ids], scores.T)
    return summed.T.clip(max=1)


def as_taught(
    corrections: Sequence[Correction | None],
    scores: np.ndarray,
    ids: Sequence[str],
    taxonomy: Taxonomy,
) -> list[Correction | None]:
    """An answer about a merged category teaches that part of it which the text is most like."""
    column, taught = {id: at for at, id in enumerate(ids)}, list[Correction | None]()

    @cache  # all answers that nothing fits are alike
    def branches(correction: Correction) -> tuple[str, ...]:
        refused, below = correction.refused(taxonomy), taxonomy.matching.with_descendants
        return tuple(sorted(id for id in refused if below([id]) <= refused))

    def likeliest(id: str, then: Taxonomy, row: np.ndarray) -> str:
        parts = [part for part in (id, *sorted(then.parts([id]))) if part in column]
        return max(parts, key=lambda part: row[column[part]], default=id)

    for correction, row in zip(corrections, scores, strict=True):
        if correction is None:
            taught.append(None)
            continue
        answer, then = correction.as_given(taxonomy)
        about = tuple(likeliest(id, then, row) for id in answer.about)
        taught.append(Correction(about, branches(correction), answer.only))
    return taught
