"""Builds documents' keyword networks and sequences."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass

from graphcat.batches import batched
from graphcat.digests import digest
from graphcat.keywords.candidates import Candidate, Candidates
from graphcat.keywords.lexicon import Lexicon
from graphcat.keywords.network import Edge, as_graph, build_network, grow, pagerank
from graphcat.options import KeywordOptions
from graphcat.packing import pack, unpack
from graphcat.progress import Progress
from graphcat.sources import Source
from graphcat.steps.collection import Collection
from graphcat.steps.sourcing import address_of, reopen_source
from graphcat.store import keywords
from graphcat.store.database import Database, Transaction
from graphcat.store.documents import Entry
from graphcat.store.models import Slot
from graphcat.text.index import Index

_AT_ONCE = 500


@dataclass
class Keyworder:
    stamp: str
    lexicon: Lexicon
    language: str
    options: KeywordOptions
    counts: Source | None  # where hits come from, if not from the collection

    def __post_init__(self) -> None:
        self._candidates = Candidates(self.lexicon, self.language)

    @classmethod
    def stored(cls, db: Database, progress: Progress, send_document_words: bool) -> "Keyworder":
        about, data = lexicon_slot(db).load()
        counts = about["counts"] and reopen_source(
            db,
            about["counts"],
            about["language"],
            progress,
            send_document_words=send_document_words,
        )
        options = KeywordOptions(**about["options"])
        return cls(about["stamp"], unpack(Lexicon, data), about["language"], options, counts)

    def networks(
        self, index: Index, rows: Sequence[int]
    ) -> list[tuple[list[Candidate], list[Edge]]]:
        found = [self._candidates.of(index, row) for row in rows]
        if self.counts:
            names = sorted({candidate.name for group in found for candidate in group})
            hits = dict(zip(names, self.counts.count([((n,),) for n in names]), strict=True))
            found = [[c._replace(hits=hits[c.name]) for c in g if hits[c.name]] for g in found]
        size = self.counts.size() if self.counts else self.lexicon.size
        return [(g, build_network({c.key: c.hits for c in g}, size, self.options)) for g in found]

    def sequences(self, index: Index) -> list[list[str]]:
        """For texts that are not stored."""
        sequences = []
        for group, edges in self.networks(index, range(len(index))):
            names = {candidate.key: candidate.name for candidate in group}
            graph = as_graph(names, edges)
            sequences.append([names[key] for key in grow(graph, pagerank(graph))])
        return sequences

    def store(self, collection: Collection, entries: Sequence[Entry]) -> None:
        source, rows = collection.part(entries, self.language)
        step = collection.progress.step("Finding keywords", len(rows))
        # Neo4j writes one batch while the next is prepared.
        with step as advance, ThreadPoolExecutor(1) as pool:
            writing = None
            for batch in batched(rows, _AT_ONCE):
                found = self.networks(source.index, batch)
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
                    self.stamp,
                    words.values(),
                    networks,
                    _rank,
                )
                advance(len(batch))
            if writing:
                writing.result()


def _weights(group: list[Candidate]) -> dict[str, float]:
    return {candidate.key: round(candidate.weight / group[0].weight, 4) for candidate in group}


def _rank(keys: Iterable[str], edges: Sequence[Edge]) -> keywords.Ranks:
    graph = as_graph(keys, edges)
    ranks = pagerank(graph)
    places = {key: place for place, key in enumerate(grow(graph, ranks), 1)}
    return {key: (rank, places.get(key)) for key, rank in ranks.items()}


def lexicon_slot(db: Database) -> Slot:
    return Slot(db, "lexicon")


def refresh_keywords(
    collection: Collection, options: KeywordOptions, counts: Source | None
) -> None:
    """Bring every document's network into line with the collection as it is now."""
    language, slot = collection.language.code, lexicon_slot(collection.db)
    stamp = digest(collection.fingerprint, language, asdict(options), counts and counts.identity)
    stale = [entry for entry in collection.entries if entry.keywords != stamp]
    if stale or slot.about().get("stamp") != stamp:
        lexicon = Lexicon.of(collection.whole.index, language)
        about = {
            "language": language,
            "options": asdict(options),
            "counts": counts and address_of(counts),
        }
        slot.save(pack(lexicon), stamp, **about)
        Keyworder(stamp, lexicon, language, options, counts).store(collection, stale)


def extend_keywords(collection: Collection, send_document_words: bool = False) -> None:
    """Build only the networks that are missing, from the stored hit counts."""
    about = lexicon_slot(collection.db).about()
    if not about:
        refresh_keywords(collection, KeywordOptions(), None)
    elif missing := [entry for entry in collection.entries if entry.keywords != about["stamp"]]:
        keyworder = Keyworder.stored(collection.db, collection.progress, send_document_words)
        keyworder.store(collection, missing)


def build_keywords(db: Database, options: KeywordOptions | None, progress: Progress) -> None:
    """Keywords on their own, without classifying."""
    collection = Collection(db, progress)
    if options:
        refresh_keywords(collection, options, None)
    else:
        extend_keywords(collection)
    db.transact(Transaction.reattach)
    keywords.sweep(db)
