"""What a person is shown of a document, to say which categories it has."""

from dataclasses import dataclass

from graphcat.records import Cells, Result
from graphcat.store import documents, tags
from graphcat.store.database import Database
from graphcat.taxonomy import Taxonomy
from graphcat.text.html import readable
from graphcat.workspace.collection import Collection
from graphcat.workspace.taggers import StoredTagger

SHOWN_CHARACTERS = 100_000
_READ = 5 * SHOWN_CHARACTERS  # as markup takes room that is not shown
_MOST_CHOICES = 9  # one for each number key
_FEWEST_CHOICES = 5  # any further one needs a chance of at least
_SLIM = 0.01


@dataclass
class Choice:
    id: str
    name: str
    path: str
    chance: float | None  # only the method 'adaptive' gives probabilities


@dataclass
class Question:
    id: str
    hash: str  # of the text, which the answer gives back
    title: str
    text: str
    is_cut: bool
    fields: Cells
    choices: list[Choice]  # the likeliest first
    is_random: bool  # its answer measures, besides teaching


def question(
    db: Database,
    taxonomy: Taxonomy,
    id: str,
    text_hash: str,
    chances: dict[str, float | None] | None,
    *,
    is_random: bool,
) -> Question | None:
    """Without `chances`, the choices are the stored tags. None if the document has just gone."""
    found = zip(
        tags.results(db, taxonomy.name, [id], 0), documents.openings(db, [id], _READ), strict=False
    )
    for result, document in found:
        choices = [
            Choice(category, taxonomy[category].name, taxonomy.path[category], chance)
            for category, chance in (_stored(result) if chances is None else chances).items()
            if category in taxonomy.categories
        ]
        title, text = readable(document.title), readable(document.text)
        is_cut = len(text) > SHOWN_CHARACTERS or len(document.text) == _READ
        shown = title, text[:SHOWN_CHARACTERS], is_cut
        return Question(id, text_hash, *shown, result.fields, choices, is_random)
    return None


def _stored(result: Result) -> dict[str, float | None]:
    found = filter(None, [result.guess, *(tag.id for tag in result.tags)])
    return dict.fromkeys(list(found)[:_MOST_CHOICES])


def likeliest(
    tagger: StoredTagger, collection: Collection, id: str, text_hash: str
) -> dict[str, float | None]:
    """The guess, then the others by their scores. Every tag that it would get is among them."""
    model, entries = tagger.tagger.model_, tagger.entries([id], {id: text_hash})
    for _, batch in tagger.batches(collection, entries, refusing=False):
        (decision,), (row,) = (
            tagger.tagger.decide(batch),
            model.method.scores(batch, model.taxonomy),
        )
        ids = model.method.categories(model.taxonomy)
        best = {ids[at]: float(row[at]) for at in (-row).argsort(kind="stable")[:_MOST_CHOICES]}
        scores = best | decision.tags
        sure = [*filter(None, [decision.guess]), *decision.tags]
        others = [
            category
            for rank, (category, score) in enumerate(best.items())
            if len(ids) <= _MOST_CHOICES or score >= _SLIM or (rank < _FEWEST_CHOICES and score)
        ]
        kept = list(dict.fromkeys(sure + others))[:_MOST_CHOICES]
        kept.sort(key=lambda category: (category != decision.guess, -scores.get(category, 0)))
        is_chance = model.method_name == "adaptive"
        return {c: round(scores[c], 4) if is_chance and c in scores else None for c in kept}
    return {}
