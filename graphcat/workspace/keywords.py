"""Keeps the documents' keyword networks in step with the collection."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import astuple, dataclass, replace
from functools import partial

from graphcat.batches import BATCH, batched
from graphcat.digests import digest
from graphcat.files.spool import Spooled
from graphcat.keywords.candidates import Candidate
from graphcat.keywords.categories import category_keywords
from graphcat.keywords.extractor import KeywordExtractor
from graphcat.keywords.lexicon import Lexicon
from graphcat.keywords.network import Edge
from graphcat.options import KeywordOptions
from graphcat.overlap import finish
from graphcat.packing import pack, unpack
from graphcat.progress import Progress
from graphcat.sources import Source
from graphcat.store import documents, keywords, taxonomies
from graphcat.store.database import Database
from graphcat.store.marker import marker_of
from graphcat.store.models import Note, Slot
from graphcat.workers import HERE
from graphcat.workspace.answers import can_tag
from graphcat.workspace.collection import Collection, Entries, Texts
from graphcat.workspace.embeddings import Embeddings, encoder_for
from graphcat.workspace.sources import address_of, reopen_source

_AT_ONCE = 500
_COUNTED = 200  # of a category's documents, the surest
_CANDIDATES, _ALL_CANDIDATES = 20, 1500  # keywords that are embedded: for a category, or in all


@dataclass(frozen=True)
class _LexiconNote(Note):
    language: str
    variant: tuple[str, str, float]  # the fields of KeywordOptions
    counts: str | None  # the address of the source that hits were counted at


def _slot(db: Database) -> Slot[_LexiconNote]:
    return Slot(db, _LexiconNote, "lexicon")


def _lexicon(slot: Slot[_LexiconNote]) -> tuple[_LexiconNote, Lexicon]:
    loaded = slot.load()
    assert loaded
    return loaded[0], unpack(Lexicon, loaded[1])


def stored_extractor(
    db: Database, progress: Progress, send_document_words: bool
) -> KeywordExtractor:
    """The one that built the stored networks."""
    (note, lexicon), counts = _lexicon(_slot(db)), None
    if note.counts:
        counts = reopen_source(db, note.counts, note.language, progress, send_document_words)
    return KeywordExtractor(lexicon, note.language, KeywordOptions(*note.variant), counts)


def refreshing_keywords(
    collection: Collection, options: KeywordOptions, counts: Source | None
) -> Iterator[None]:
    """Steps that bring every document's network into line with the collection as it is now."""
    language, slot = collection.language.code, _slot(collection.db)
    stop_words, variant = marker_of(collection.db).stop_words, astuple(options)
    counted = collection.fingerprint, collection.scale, counts and counts.identity
    stamp = digest(counted, language, variant, stop_words)
    lexicon = None
    if not slot.holds(stamp):
        lexicon = replace(Lexicon.of(collection.counted, stop_words), scale=collection.scale)
        yield
        note = _LexiconNote(stamp, language, astuple(options), address_of(counts))
        slot.save(note, pack(lexicon))
    if stale := collection.where(lambda entry: not keywords.has_network(entry, stamp)):
        extractor = KeywordExtractor(lexicon or _lexicon(slot)[1], language, options, counts)
        yield from _storing(extractor, stamp, collection, stale)


def extend_keywords(
    collection: Collection, send_document_words: bool = False, entries: Entries | None = None
) -> None:
    """Build only the missing networks, of these documents or of all, from the stored hit counts."""
    note = _slot(collection.db).note()
    if not note:
        finish(refreshing_keywords(collection, KeywordOptions(), None))
        return
    among = collection.entries if entries is None else entries
    if missing := Spooled((e for e in among if not keywords.has_network(e, note.stamp)), BATCH):
        extractor = stored_extractor(collection.db, collection.progress, send_document_words)
        finish(_storing(extractor, note.stamp, collection, missing))


def build_keywords(collection: Collection, options: KeywordOptions | None, *, afresh: bool) -> None:
    """Keywords on their own, without classifying."""
    db, progress, note = collection.db, collection.progress, _slot(collection.db).note()
    if afresh:
        options = options or KeywordOptions(*note.variant if note else ())
        finish(refreshing_keywords(collection, options, None))
    else:
        extend_keywords(collection)
    for name, stored in taxonomies.listed(db).items():
        if can_tag(stored):
            refresh_category_keywords(db, name, progress)
    keywords.tidy(db)


def refresh_category_keywords(db: Database, name: str, progress: Progress) -> None:
    """From the stored tags and keywords, unless neither has changed."""
    stored, note = taxonomies.choose(db, name), _slot(db).note()
    if not (note and stored.run):
        return
    if stored.keywords == (stamp := digest(note.stamp, astuple(stored.run), documents.count(db))):
        return
    taxonomy = taxonomies.load(db, name)
    each = max(_CANDIDATES, _ALL_CANDIDATES // len(taxonomy))
    used, sizes = keywords.used_in_categories(db, name, _COUNTED, each)
    encoder = encoder_for(db, name, progress) if stored.options.method == "adaptive" else None
    with (
        Embeddings(db, encoder, progress).phrases("keywords", name)
        if encoder
        else nullcontext() as embed
    ):
        keywords.write_of_categories(
            db, name, stamp, category_keywords(used, sizes, taxonomy, embed)
        )


def _storing(
    extractor: KeywordExtractor, stamp: str, collection: Collection, entries: Entries
) -> Iterator[None]:
    from graphcat.keywords.sequences import sequences_of  # networkx is slow to load

    workers = HERE if extractor.counts else collection.workers  # a source's replies are stored
    batches = batched(entries, _AT_ONCE, lambda entry: entry.length)
    texts = (collection.texts(batch, extractor.language) for batch in batches)
    rank = partial(workers.each, sequences_of)
    with collection.progress.step("Finding keywords", len(entries)) as advance:
        for batch, (words, found) in workers.map(partial(_networks, extractor), texts):
            networks = [
                keywords.Network(entry.id, entry.hash, *network)
                for entry, network in zip(batch, found, strict=True)
            ]
            keywords.write_networks(collection.db, stamp, words, networks, rank)
            advance(len(batch))
            yield


def _networks(
    extractor: KeywordExtractor, texts: Texts
) -> tuple[list[keywords.Keyword], list[tuple[dict[str, float], list[Edge]]]]:
    """All the keywords, and each text's weights and edges."""
    found = extractor.networks(texts.index())
    scale = 1 if extractor.counts else extractor.lexicon.scale
    words = {c.key: (c.key, c.name, round(c.hits * scale)) for group, _ in found for c in group}
    return list(words.values()), [(_weights(group), edges) for group, edges in found]


def _weights(group: list[Candidate]) -> dict[str, float]:
    return {candidate.key: round(candidate.weight / group[0].weight, 4) for candidate in group}
