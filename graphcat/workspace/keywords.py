"""Keeps the documents' keyword networks in step with the collection."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import astuple, dataclass

from graphcat.batches import batched
from graphcat.digests import digest
from graphcat.keywords.candidates import Candidate
from graphcat.keywords.categories import category_keywords
from graphcat.keywords.extractor import KeywordExtractor
from graphcat.keywords.lexicon import Lexicon
from graphcat.keywords.network import sequences_of
from graphcat.options import KeywordOptions
from graphcat.packing import pack, unpack
from graphcat.progress import Progress
from graphcat.sources import Source
from graphcat.store import keywords, taxonomies
from graphcat.store.database import Database
from graphcat.store.documents import Entry
from graphcat.store.marker import marker_of
from graphcat.store.models import Note, Slot
from graphcat.workspace.answers import can_tag
from graphcat.workspace.collection import Collection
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


def stored_extractor(
    db: Database, progress: Progress, send_document_words: bool
) -> KeywordExtractor:
    """The one that built the stored networks."""
    loaded = _slot(db).load()
    assert loaded
    note, counts = loaded[0], None
    if note.counts:
        counts = reopen_source(db, note.counts, note.language, progress, send_document_words)
    lexicon = unpack(Lexicon, loaded[1])
    return KeywordExtractor(lexicon, note.language, KeywordOptions(*note.variant), counts)


def refresh_keywords(
    collection: Collection, options: KeywordOptions, counts: Source | None
) -> None:
    """Bring every document's network into line with the collection as it is now."""
    language, slot = collection.language.code, _slot(collection.db)
    stop_words, variant = marker_of(collection.db).stop_words, astuple(options)
    stamp = digest(
        collection.fingerprint, language, variant, counts and counts.identity, stop_words
    )
    stale = [entry for entry in collection.entries if entry.keywords != stamp]
    if stale or not slot.holds(stamp):
        lexicon = Lexicon.of(collection.whole, stop_words)
        note = _LexiconNote(stamp, language, astuple(options), address_of(counts))
        slot.save(note, pack(lexicon))
        _store(KeywordExtractor(lexicon, language, options, counts), stamp, collection, stale)


def extend_keywords(
    collection: Collection, send_document_words: bool = False, entries: Sequence[Entry] = ()
) -> None:
    """Build only the missing networks, of these documents or of all, from the stored hit counts."""
    note = _slot(collection.db).note()
    if not note:
        refresh_keywords(collection, KeywordOptions(), None)
    elif missing := [e for e in entries or collection.entries if e.keywords != note.stamp]:
        extractor = stored_extractor(collection.db, collection.progress, send_document_words)
        _store(extractor, note.stamp, collection, missing)


def build_keywords(
    db: Database, options: KeywordOptions | None, progress: Progress, *, afresh: bool
) -> None:
    """Keywords on their own, without classifying."""
    collection, note = Collection(db, progress), _slot(db).note()
    if afresh:
        refresh_keywords(collection, options or KeywordOptions(*note.variant if note else ()), None)
    else:
        extend_keywords(collection)
    for name, stored in taxonomies.listed(db).items():
        if can_tag(stored):
            refresh_category_keywords(db, name, progress)
    keywords.tidy(db)


def refresh_category_keywords(db: Database, name: str, progress: Progress) -> None:
    """From the stored tags and keywords, unless neither has changed."""
    stored, note = taxonomies.choose(db, name), _slot(db).note()
    if not (note and stored.run) or stored.keywords == (
        stamp := digest(note.stamp, astuple(stored.run))
    ):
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


def _store(
    extractor: KeywordExtractor, stamp: str, collection: Collection, entries: Sequence[Entry]
) -> None:
    source, rows = collection.part(entries, extractor.language)
    step = collection.progress.step("Finding keywords", len(rows))
    # Neo4j writes one batch while the next is prepared.
    with step as advance, ThreadPoolExecutor(1) as pool:
        writing = None
        for batch in batched(rows, _AT_ONCE):
            found = extractor.networks(source.index, batch)
            words = {c.key: (c.key, c.name, c.hits) for group, _ in found for c in group}
            networks = [
                keywords.Network(source.ids[row], source.hashes[row], _weights(group), edges)
                for row, (group, edges) in zip(batch, found, strict=True)
            ]
            if writing:
                writing.result()
            writing = pool.submit(
                keywords.write_networks,
                collection.db,
                stamp,
                words.values(),
                networks,
                sequences_of,
            )
            advance(len(batch))
        if writing:
            writing.result()


def _weights(group: list[Candidate]) -> dict[str, float]:
    return {candidate.key: round(candidate.weight / group[0].weight, 4) for candidate in group}
