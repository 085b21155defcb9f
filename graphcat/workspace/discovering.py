"""Proposes the topics that a taxonomy lacks, from the stored embeddings and keyword graph."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

import numpy as np

from graphcat.digests import digest
from graphcat.discovery import clusters
from graphcat.discovery.proposals import Proposal, keywords_of, likely_parent, name_from
from graphcat.errors import InputError
from graphcat.keywords.use import Used
from graphcat.llm import LanguageModel, naming
from graphcat.llm.chat import Chat, NoAnswer, tokens
from graphcat.methods.adaptive.confidence import general_topics
from graphcat.methods.adaptive.names import name_vectors
from graphcat.methods.adaptive.screening import Screen
from graphcat.overlap import meanwhile
from graphcat.progress import Progress, counted
from graphcat.quotes import OPENING, choose_quotes
from graphcat.store import documents, keywords, tags, tally, taxonomies
from graphcat.store.database import Database
from graphcat.store.documents import Entry
from graphcat.store.lease import lease
from graphcat.store.models import Note, Slot
from graphcat.taxonomy import Taxonomy
from graphcat.taxonomy.graph import fold
from graphcat.workspace.collection import Collection
from graphcat.workspace.embeddings import Embeddings, encoder_for
from graphcat.workspace.keywords import extend_keywords

_FOR_A_LIST, _FOR_NO_LIST, _MOST = 5, 15, 200  # proposals
_QUOTES, _QUOTED_DOCUMENTS, _CANDIDATE_KEYWORDS, _ALIKE_PAIRS = 4, 12, 40, 10


@dataclass
class Discovered:
    taxonomy: str | None
    proposals: list[Proposal]
    sampled: int  # distinct texts that were looked at; the proposals' documents are among these
    empty: list[str] = field(default_factory=list)  # paths of categories with no document
    alike: list[tuple[str, str]] = field(default_factory=list)  # and of those that draw the same


def _slot(db: Database) -> Slot[Note]:
    return Slot(db, Note, "proposals")


def keep(db: Database, found: Discovered) -> None:
    record = asdict(found)
    _slot(db).save(Note(digest(record)), json.dumps(record).encode())


def chosen_name(db: Database, name: str | None) -> str | None:
    return taxonomies.choose(db, name).name if name or taxonomies.listed(db) else None


def last_found(db: Database, name: str | None) -> Discovered | None:
    name = chosen_name(db, name)
    if not (loaded := _slot(db).load()):
        return None
    record = json.loads(loaded[1])
    record["proposals"] = [Proposal(**one) for one in record["proposals"]]
    record["alike"] = list(map(tuple, record["alike"]))
    return Discovered(**record) if record["taxonomy"] == name else None


def discover(
    db: Database,
    name: str | None,
    limit: int | None,
    model: LanguageModel | None,
    progress: Progress,
) -> Discovered:
    if limit is not None and not 1 <= limit <= _MOST:
        raise InputError(f"The limit must be from 1 to {_MOST}.")
    name = chosen_name(db, name)
    with lease(db, "discover", progress):
        search = _Search(Collection(db, progress), name)
        with progress.step("Looking for topics"):
            found = search.run(limit or (_FOR_A_LIST if name else _FOR_NO_LIST))
        if model and found.proposals:
            _rename(Chat(model, progress), found.proposals, search.taxonomy)
        keep(db, found)
    return found


class _Search:
    def __init__(self, collection: Collection, name: str | None) -> None:
        self.db, self.name, self.language = collection.db, name, collection.language.code
        self.taxonomy = taxonomies.load(self.db, name) if name else Taxonomy("", ())
        self.encoder = encoder_for(self.db, name, collection.progress)
        self.ids = defaultdict[str, list[str]](list)
        for entry in collection.entries:
            self.ids[entry.hash].append(entry.id)
        first = (entry for entry in collection.entries if entry.id == self.ids[entry.hash][0])
        entries = sorted(first, key=lambda entry: entry.hash)[: clusters.SAMPLE]
        embeddings = Embeddings(self.db, self.encoder, collection.progress)
        with meanwhile(embeddings.completing(entries)):
            extend_keywords(collection, entries=entries)
        self.entries, self.vectors = self._readable(collection, entries, embeddings)
        mentions = keywords.mentions_of(self.db, [entry.id for entry in self.entries])
        self.mentions = [mentions.get(entry.id, []) for entry in self.entries]

    def _readable(
        self,
        collection: Collection,
        entries: Sequence[Entry],
        embeddings: Embeddings,
    ) -> tuple[list[Entry], np.ndarray]:
        """Non-answers and gibberish are alike too, but are no topic."""
        source, embed = collection.indexed(entries, self.language), self.encoder.names
        index, vectors = source.index, embeddings.read(source.hashes)
        screen = Screen.of(embed, english_only=self.encoder.is_english_only)
        shared = index.counts[:, np.flatnonzero(index.holding > 1)]
        flaws = screen.flaws(index, vectors, embed(general_topics()), shared)
        entry, rows = (
            {e.id: e for e in entries},
            [row for row, flaw in enumerate(flaws) if not flaw],
        )
        return [entry[source.ids[row]] for row in rows], vectors[rows]

    def run(self, limit: int) -> Discovered:
        taxonomy, matching = self.taxonomy, self.taxonomy.matching
        leaves = [
            id for id in matching.ids if not (matching.children[id] or matching.is_catch_all(id))
        ]
        names = name_vectors(matching, leaves, self.encoder.names) if leaves else self.vectors[:0]
        weights = [{key: weight for key, _, weight, _ in found} for found in self.mentions]
        taken = {
            fold(category.name) for t in (taxonomy, matching) for category in t.categories.values()
        }
        found = Discovered(self.name, [], len(self.entries))
        for rows in clusters.missing_topics(self.vectors, weights, names, limit):
            found.proposals.append(self._proposal(len(found.proposals) + 1, rows, taken))
            taken.add(fold(found.proposals[-1].name))
        counts = tally.rolled_up(self.db, taxonomy)
        if self.name and counts[None]:
            unused = taxonomy.with_descendants(
                taxonomy.path.keys() & taxonomies.choose(self.db, self.name).options.exclude
            )
            found.empty = [
                taxonomy.path[id] for id in taxonomy.ids if not (counts[id] or id in unused)
            ]
            shown = list(map(taxonomy.shown_as, leaves))
            labels = self.encoder.names([matching[id].label for id in leaves] or [""])
            pairs = clusters.alike(
                self.vectors, names, labels, [at for at, id in enumerate(shown) if counts[id]]
            )
            paths = ((taxonomy.path[shown[a]], taxonomy.path[shown[b]]) for a, b in pairs)
            found.alike = list(dict.fromkeys(pair for pair in paths if pair[0] != pair[1]))[
                :_ALIKE_PAIRS
            ]
        return found

    def _proposal(self, number: int, rows: list[int], taken: set[str]) -> Proposal:
        ids, path = [self.entries[row].id for row in rows], self.taxonomy.path
        scale = len(self.ids) / len(self.entries)  # the hits are those of all documents
        counts = Counter(
            (key, name, hits) for row in rows for key, name, _, hits in self.mentions[row]
        )
        used = [
            Used(key, name, n * scale, hits)
            for (key, name, hits), n in counts.most_common(_CANDIDATE_KEYWORDS)
        ]
        words = keywords_of(used, self.vectors[rows].mean(axis=0), self.encoder.names)
        name = name_from(words, taken, self.language) or f"Topic {len(taken) + 1}"
        texts = documents.openings(self.db, ids[:_QUOTED_DOCUMENTS], OPENING)
        quotes = choose_quotes(
            [(text, 1.0) for text in texts], [", ".join(words) or name], self.encoder, _QUOTES
        )
        guesses = [r.guess for r in tags.results(self.db, self.taxonomy.name, ids, 0) if r.guess]
        parent = likely_parent(guesses, self.taxonomy)
        return Proposal(
            number,
            name,
            parent and path[parent],
            words,
            [quote["quote"] for quote in quotes],
            [id for row in rows for id in self.ids[self.entries[row].hash]],
            next((path[id] for id, _ in Counter(guesses).most_common(1)), None),
        )


def _rename(chat: Chat, proposals: Sequence[Proposal], taxonomy: Taxonomy) -> None:
    """A proposal keeps its own name unless the model gives it a new one."""
    size = sum(tokens(" ".join(one.keywords + one.quotes)) + 300 for one in proposals)
    quoted = counted(sum(len(one.quotes) for one in proposals), "document")
    chat.progress.note(
        f"Sending words from {quoted} to {chat.name}: roughly {round(size, -2):,} tokens."
    )
    names = [taxonomy[id].name for id in sorted(taxonomy.ids, key=taxonomy.level.__getitem__)]
    for one in proposals:
        try:
            name = naming.name(chat, one.keywords, one.quotes, names)
        except NoAnswer as error:
            chat.progress.note(f"'{one.name}' keeps its name, as the model's reply was {error}.")
            continue
        if fold(name) not in {*map(fold, names), *(fold(other.name) for other in proposals)}:
            one.name = name
            names.insert(0, name)  # first, as the end of a long list is not sent
