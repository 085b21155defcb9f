"""Chooses documents for a person to check, and measures the tags by the random ones."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from itertools import islice

from graphcat.corrections import Correction
from graphcat.errors import InputError
from graphcat.evaluation.estimates import Checked, Estimate, estimate, is_right, known_labels
from graphcat.records import ReviewRecord
from graphcat.store import checks, tags, tally
from graphcat.store.database import Database
from graphcat.store.documents import Entry
from graphcat.store.marker import marker_of
from graphcat.taxonomy import Taxonomy
from graphcat.workspace.collection import Collection
from graphcat.workspace.recall import Answers, Listing, Recall, random_order
from graphcat.workspace.taggers import StoredTagger


def review(
    tagger: StoredTagger, recall: Recall, limit: int, where: Sequence[str], *, random: bool
) -> list[ReviewRecord]:
    """The documents whose answers would teach the most, or else the next of a fair sample."""
    from graphcat.workspace.results import selected

    db, name = tagger.db, tagger.taxonomy.name
    if random and tagger.tagger.model_.method.uses_sequences:
        raise InputError(
            "A random sample cannot measure the method 'sequence'. Classify with another method, "
            "or give gold labels to `graphcat evaluate`."
        )
    collection, listing = Collection(db, tagger.progress), recall.listing(db, marker_of(db))
    answers = Answers.read(db, name)
    tagger = replace(tagger, tagger=tagger.taught(collection, answers.corrections, listing.hashes))
    if random:
        ids = list(islice(unanswered_sample(listing, answers), limit))
        if undrawn := [id for id in ids if id not in answers.drawn]:
            recall.draw(db, name, undrawn)
        return _records(tagger, collection, ids, listing)
    wanted = {r.id for r in selected(db, tagger.taxonomy, where)} if where else listing.hashes

    def is_open(id: str) -> bool:
        return id in wanted and answers.leave_open(id)

    ids = most_teaching(tagger, known_to(tagger, listing), is_open, limit)
    if len(ids) < limit:
        chosen = set(ids)
        rest = (id for id in least_sure(db, name, listing) if is_open(id) and id not in chosen)
        ids += list(islice(rest, limit - len(ids)))
    return _records(tagger, collection, ids, listing)


def unanswered_sample(listing: Listing, answers: Answers) -> Iterator[str]:
    return (id for id in listing.in_random_order if id not in answers.corrections)


def known_to(tagger: StoredTagger, listing: Listing) -> list[tuple[str, str]]:
    """The documents that the model can choose among, with their hashes, the last id first."""
    knows = tagger.tagger.model_.method.knows
    return sorted((pair for pair in listing.hashes.items() if knows(pair[1])), reverse=True)


def most_teaching(
    tagger: StoredTagger,
    known: Iterable[tuple[str, str]],
    is_open: Callable[[str], bool],
    limit: int,
) -> list[str]:
    """Of several documents with one text, the first. None if the method cannot tell."""
    by_hash = {text_hash: id for id, text_hash in known if is_open(id)}
    return [by_hash[key] for key in tagger.tagger.model_.method.worth_asking(list(by_hash), limit)]


def least_sure(db: Database, name: str, listing: Listing) -> list[str]:
    """All documents, by the confidence of their first stored tag."""
    confidence = tags.first_confidences(db, name)
    return sorted(listing.hashes, key=lambda id: (confidence.get(id, 0.0), id))


def _records(
    tagger: StoredTagger, collection: Collection, ids: list[str], listing: Listing
) -> list[ReviewRecord]:
    entries, path = tagger.entries(ids, listing.hashes), tagger.taxonomy.path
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
    taxonomy = tagger.taxonomy
    if tagger.tagger.model_.method.uses_sequences:  # its answers become bases, so none is left out
        return [], None
    assert tagger.stored.run
    scored, _ = tally.progress_of(tagger.db, taxonomy.name, tagger.stored.run.stamp)
    if scored < len(collection.entries):  # the counts would lack those documents' tags
        return [], None
    entries = [e for e in collection.entries if e.id in drawn and e.id in corrections]
    sample = checked_sample(tagger, collection, entries, corrections)
    known = known_labels(sample, corrections, taxonomy)
    counts = tally.rolled_up(tagger.db, taxonomy)
    tagged = Counter({id: count for id, count in counts.items() if id})
    for result in tags.results(tagger.db, taxonomy.name, known):
        tagged.subtract(taxonomy.with_ancestors(tag.id for tag in result.tags))
    found = estimate(
        sample, list(known.values()), tagged, len(collection.entries) - len(known), taxonomy
    )
    if found:
        order = random_order(entry.id for entry in collection.entries)
        sampled = {checked.id for checked in sample}
        found = replace(found, unanswered=passed_over(order, sampled, corrections))
    return sample, found


def checked_sample(
    tagger: StoredTagger,
    collection: Collection,
    entries: Sequence[Entry],
    corrections: Mapping[str, Correction],
) -> list[Checked]:
    """Scores each of these answered documents as if its own answer had not been taught."""
    model, limits = tagger.tagger.model_, tagger.tagger.limits
    return [
        _checked(id, decision.guess, list(decision.tags), corrections[id], tagger.taxonomy)
        for ids, batch in tagger.batches(collection, entries, refusing=False)
        for id, decision in zip(
            ids, model.method.left_out(batch, model.taxonomy, limits), strict=True
        )
    ]


def passed_over(order: Iterable[str], sampled: Set[str], answered: Container[str]) -> int:
    """How many documents come before the last sampled one in the fair order, and have no answer."""
    left, count = len(sampled), 0
    for id in order:
        if not left:
            break
        left -= id in sampled
        count += id not in answered
    return count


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
