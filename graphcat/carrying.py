"""Carries corrections into an edited taxonomy, so that they say and teach what they did."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from graphcat.corrections import Correction, Given
from graphcat.taxonomy import Taxonomy


def carried(
    correction: Correction,
    old: Taxonomy,
    new: Taxonomy,
    targets: Mapping[str, str],
    tagged: Collection[str],
) -> Correction:
    """`tagged` holds the document's guess and tags, as the new taxonomy has them."""
    answer, then = correction.as_given(old)
    if not targets.keys() >= old.merges.keys() & {*answer.about, *answer.not_about}:
        # A part is gone, so the answer holds for the rest of the merged category.
        answer, then = replace(correction, given=None), old
    now = new.with_merges_of(targets[id] for id in then.merges if id in targets)
    refused = then.with_descendants(answer.not_about)
    ids = {id: now.shown_as(targets[id]) for id in (*answer.about, *refused) if id in targets}
    # What was refused with its branch stays refused when it is moved out of it.
    left = {ids[id] for id in refused if id in ids}
    left -= now.with_descendants(ids[id] for id in answer.not_about if id in ids)
    tops = [id for id in refused if ids.get(id) in left and left.isdisjoint(now[ids[id]].parents)]
    answer = replace(answer, not_about=(*answer.not_about, *tops)).moved(ids, now)
    if len(now.merges) == len(new.merges) or not answer:
        return answer

    about = sorted({*map(new.shown_as, answer.about)})
    given = Given(answer.about, answer.not_about, answer.only, tuple(sorted(now.merges)))
    not_about = _refusals(answer, now, new, new.with_ancestors([*about, *tagged]))
    shown = Correction(tuple(about), not_about, answer.only)
    means_the_same = (
        shown == answer
        and all(now.parts([id]) == new.parts([id]) for id in about)
        and {*map(new.shown_as, now.with_ancestors(about))} == new.with_ancestors(about)
        and answer.refused(now) == shown.refused(new)
    )
    return shown if means_the_same else replace(shown, given=given)


def _refusals(
    answer: Correction, then: Taxonomy, new: Taxonomy, held: Collection[str]
) -> tuple[str, ...]:
    """Refusing one part of a merged category takes from no document a tag that it has."""
    refused = answer.refused(then)
    ids = {
        id
        for id in map(new.shown_as, refused)
        if id not in held and (new.parts([id]) <= refused or not new.children[id])
    }
    whole = {id for id in ids if new.with_descendants([id]) <= ids}
    named = set(map(new.shown_as, answer.not_about))
    return tuple(sorted(id for id in whole if id in named or whole.isdisjoint(new[id].parents)))
