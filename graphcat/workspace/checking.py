"""Chooses documents for a person to check, and measures the tags by the random ones."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from graphcat.corrections import Correction
from graphcat.digests import digest
from graphcat.errors import InputError
from graphcat.evaluation.estimates import Checked, Estimate, estimate, is_right
from graphcat.records import ReviewRecord
from graphcat.store import checks, tags
from graphcat.taxonomy import Taxonomy
from graphcat.workspace.collection import Collection
from graphcat.workspace.results import known_labels, selected
from graphcat.workspace.taggers import StoredTagger


def _random_order(ids: Iterable[str]) -> list[str]:
    """Always the same, so that documents which come later take their fair places in the sample."""
    return sorted(ids, key=lambda id: digest("sample", id))


def review(
    tagger: StoredTagger, limit: int, where: Sequence[str], *, random: bool
) -> list[ReviewRecord]:
    """The documents whose answers would teach the most, or else the next of a fair sample."""
    db, name = tagger.db, tagger.taxonomy.name
    if random and tagger.tagger.model_.method.uses_sequences:
        raise InputError(
            "A random sample cannot measure the method 'sequence'. Classify with another method, "
            "or give gold labels to `graphcat evaluate`."
        )
    collection, corrections = Collection(db, tagger.progress), tags.corrections(db, name)
    hashes = {entry.id: entry.hash for entry in collection.entries if entry.id not in corrections}
    tagger = replace(tagger, tagger=tagger.taught(collection, corrections))
    if random:
        ids = _random_order(hashes)[:limit]
        checks.mark_drawn(db, name, ids)
        return _records(tagger, collection, ids)
    # Answering only the hard ones of the sample would make it unfair.
    closed = checks.drawn(db, name) | corrections.keys()
    wanted = {r.id for r in selected(db, tagger.taxonomy, where)} if where else hashes.keys()
    by_hash = {
        hashes[id]: id for id in sorted(hashes, reverse=True) if id in wanted and id not in closed
    }
    ids = [by_hash[key] for key in tagger.tagger.model_.method.worth_asking(list(by_hash), limit)]
    if len(ids) < limit:
        rest = tags.results(db, name, (hashes.keys() & wanted) - closed - set(ids))
        least_sure = sorted((r.tags[0].confidence if r.tags else 0.0, r.id) for r in rest)
        ids += [id for _, id in least_sure[: limit - len(ids)]]
    return _records(tagger, collection, ids)


def _records(tagger: StoredTagger, collection: Collection, ids: list[str]) -> list[ReviewRecord]:
    wanted, path = set(ids), tagger.taxonomy.path
    entries = [entry for entry in collection.entries if entry.id in wanted]
    decisions = {
        id: decision
        for found, batch in tagger.batches(collection, entries)
        for id, decision in zip(found, tagger.tagger.decide(batch), strict=True)
    }
    return [
        {
            "id": result.id,
            "title": result.title,
            "text": " ".join(result.opening.split()),
            "guess": path[decision.guess] if decision.guess else "",
            "tagged": "; ".join(path[id] for id in decision.tags),
            "confidence": next((round(sure, 4) for sure in decision.tags.values()), None),
            "alternatives": "; ".join(path[id] for id in decision.alternatives),
            "correct": "",
        }
        for result in tags.results(tagger.db, tagger.taxonomy.name, ids, 500)
        if (decision := decisions.get(result.id))
    ]


def measure(
    collection: Collection, taxonomy: Taxonomy, tagger: Callable[[], StoredTagger]
) -> Estimate | None:
    """Stores what the random answers say of the stored tags. Without any, no Tagger is loaded."""
    db, name = collection.db, taxonomy.name
    corrections, drawn = tags.corrections(db, name), checks.drawn(db, name)
    sample, found = list[Checked](), None
    if not drawn.isdisjoint(corrections):
        sample, found = _measured(tagger(), collection, corrections, drawn)
    checks.save(db, name, sample, found)
    return found


def _measured(
    tagger: StoredTagger,
    collection: Collection,
    corrections: Mapping[str, Correction],
    drawn: set[str],
) -> tuple[list[Checked], Estimate | None]:
    taxonomy, model, sample = tagger.taxonomy, tagger.tagger.model_, []
    if model.method.uses_sequences:  # its answers become bases, and cannot be left out
        return [], None
    assert tagger.stored.run
    scored, _ = tags.progress_of(tagger.db, taxonomy.name, tagger.stored.run.stamp)
    if scored < len(collection.entries):  # the counts would lack those documents' tags
        return [], None
    entries = [e for e in collection.entries if e.id in drawn and e.id in corrections]
    for ids, batch in tagger.batches(collection, entries):
        batch.refused = [set()] * len(ids)
        left_out = model.method.left_out(batch, model.taxonomy, tagger.tagger.limits)
        for id, decision in zip(ids, left_out, strict=True):
            sample.append(
                _checked(id, decision.guess, list(decision.tags), corrections[id], taxonomy)
            )
    known = known_labels(sample, corrections, taxonomy)
    counts = tags.rolled_up(tagger.db, taxonomy)
    tagged = Counter({id: count for id, count in counts.items() if id})
    for result in tags.results(tagger.db, taxonomy.name, known):
        tagged.subtract(taxonomy.with_ancestors(tag.id for tag in result.tags))
    found = estimate(
        sample, list(known.values()), tagged, len(collection.entries) - len(known), taxonomy
    )
    if found:
        order = _random_order(entry.id for entry in collection.entries)
        last = order.index(_random_order(checked.id for checked in sample)[-1])
        found = replace(found, unanswered=sum(id not in corrections for id in order[:last]))
    return sample, found


def _checked(
    id: str, guess: str | None, found: list[str], answer: Correction, taxonomy: Taxonomy
) -> Checked:
    if answer.is_whole(taxonomy):
        return Checked(
            id, answer.about, guess, found, is_right(guess, found, answer.about, taxonomy)
        )
    # An answer that only adds or refuses leaves the other tags standing. A refusal counts as a
    # wrong guess, whatever the guess has become since, as nobody has confirmed that one.
    refused = taxonomy.with_descendants(answer.not_about)
    labels = [*answer.about, *(tag for tag in found if tag not in refused)]
    right = is_right(guess, found, answer.about if refused else labels, taxonomy)
    return Checked(id, labels, guess, found, right and bool(answer.about))
