"""All of one document, for a person to read: its text, its network, and why it has its tags."""

from dataclasses import dataclass, field

from graphcat.documents import Document
from graphcat.errors import InputError, NotFound
from graphcat.records import CorrectionRecord
from graphcat.store import documents, keywords, tags, taxonomies
from graphcat.store.database import Database
from graphcat.taxonomy import Taxonomy
from graphcat.text.marking import Segment, deciding, matches, segments
from graphcat.text.words import Analyzer, is_major
from graphcat.workspace.answers import can_tag, listed
from graphcat.workspace.listing import Decided, decided
from graphcat.workspace.searching import Found
from graphcat.workspace.snapshot import Snapshot
from graphcat.workspace.suggesting import explain
from graphcat.workspace.taggers import Taggers


@dataclass
class Keyword:
    name: str
    weight: float
    pagerank: float | None
    position: int | None  # in the sequence, whose first is the core


@dataclass
class Link:
    one: int  # places among the keywords
    other: int
    gcd: float
    bb: float


@dataclass
class Shown(Decided):
    text: str
    correction: CorrectionRecord | None
    keywords: list[Keyword]  # the sequence, then the others by weight
    links: list[Link]


@dataclass
class Weighed:
    name: str
    weight: float


@dataclass
class Similar:
    id: str
    title: str
    tag: str | None
    similarity: float


@dataclass
class Marked:
    """Without a model that fits the taxonomy, only a search's matches are marked."""

    title: list[Segment]
    text: list[Segment]
    explained: bool = False
    guess: str | None = None
    reasons: list[str] = field(default_factory=list)
    words: list[Weighed] = field(default_factory=list)  # what each added to the guess
    likeliest: list[Weighed] = field(default_factory=list)  # the guess, then its rivals
    method: str | None = None
    passage: str = ""
    similar: list[Similar] = field(default_factory=list)


def _read(db: Database, id: str) -> Document:
    if found := documents.by_id(db, [id]):
        return found[0]
    raise NotFound(f"No document has the id '{id}'. It may have been removed.")


def show(snapshot: Snapshot, id: str) -> Shown:
    db, taxonomy = snapshot.db, snapshot.taxonomy
    result = next(tags.results(db, taxonomy.name, [id], 0), None)
    text = _read(db, id).text
    if not result:
        raise NotFound(f"The document '{id}' is being changed. Try again.")
    mentions, edges = keywords.network_of(db, id)
    mentions.sort(key=lambda m: (not m.position, m.position or 0, -m.weight, m.name))
    place = {mention.key: number for number, mention in enumerate(mentions)}
    correction = snapshot.corrections.get(id)
    return Shown(
        **vars(decided(result, snapshot)),
        text=text,
        correction=listed({id: correction}, taxonomy)[0] if correction else None,
        keywords=[Keyword(*mention[1:]) for mention in mentions],
        links=[Link(place[m], place[n], *rest) for m, n, *rest in edges if {m, n} <= place.keys()],
    )


def mark(
    db: Database, taggers: Taggers, taxonomy: Taxonomy, id: str, found: Found | None
) -> Marked:
    document, marked = _read(db, id), Marked([], [])
    terms, analyzer = set[str](), Analyzer()
    stored = taxonomies.choose(db, taxonomy.name)
    try:  # a model that is not stored would be learnt again, which may take long
        is_ready = can_tag(stored) and "classifier" in stored.models
        tagger = taggers.get(db, taxonomy.name) if is_ready else None
    except InputError:
        tagger = None
    if tagger:
        why, analyzer = explain(tagger, id), Analyzer(tagger.tagger.model_.language)
        terms = {term for word, _ in why.words for term in analyzer.terms(word) if is_major(term)}
        guessed = [(why.guess, why.path[-1][1])] if why.guess and why.path else []
        marked = Marked(
            [],
            [],
            explained=True,
            guess=why.guess,
            reasons=[
                reason.replace("--min-confidence", "the least confidence that was asked for")
                for reason in why.reasons
                if "`graphcat " not in reason
            ],
            words=[Weighed(*word) for word in why.words],
            likeliest=[Weighed(*rival) for rival in guessed + why.runners_up],
            method=why.method,
            passage=why.passage,
            similar=[
                Similar(other, title, None if tag == tags.NO_TAG else tag, similarity)
                for other, title, tag, similarity in why.similar
                if other != id
            ],
        )
    pattern = found.pattern if found else None
    marked.title, marked.text = (
        segments(text, [*matches(text, pattern), *deciding(text, terms, analyzer)])
        for text in (document.title, document.text)
    )
    return marked
