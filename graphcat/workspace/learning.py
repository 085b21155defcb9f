"""Gathers one full run's inputs, has a Tagger learn from them, and stores what it learnt."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import astuple, dataclass

from graphcat import __version__
from graphcat.decision import Limits
from graphcat.digests import digest
from graphcat.documents import Columns
from graphcat.embedding.encoder import Encoder
from graphcat.embedding.models import default_model
from graphcat.errors import InputError
from graphcat.methods.base import Training
from graphcat.methods.chen_lin import Base, NearestSequence
from graphcat.methods.profiles import Profiles, build_profiles
from graphcat.model import METHODS
from graphcat.options import Options
from graphcat.overlap import finish, meanwhile
from graphcat.progress import some
from graphcat.sources import Source
from graphcat.sources.indexed import IndexedSource
from graphcat.store import keywords, marker, tags, taxonomies
from graphcat.store.database import Database
from graphcat.store.models import Note, Slot, StoredReplies
from graphcat.tagger import Tagger
from graphcat.taxonomy import Taxonomy
from graphcat.workspace.collection import Collection
from graphcat.workspace.embeddings import Embeddings
from graphcat.workspace.graph import StoredGraph, propagated_apart, store_profiles
from graphcat.workspace.keywords import refreshing_keywords
from graphcat.workspace.sources import address_of, open_source


@dataclass(frozen=True)
class ModelNote(Note):
    taxonomy: str  # the fingerprint of the one that does the matching
    counts: str | None  # the address of the source that the model counts hits at
    bases: list[Base]
    topics_hardly_fit: bool


def model_slot(db: Database, taxonomy: str) -> Slot[ModelNote]:
    return Slot(db, ModelNote, "classifier", taxonomy)


class Learning:
    def __init__(
        self, collection: Collection, taxonomy: Taxonomy, options: Options, refresh: bool = False
    ) -> None:
        self.collection, self.taxonomy, self.options = collection, taxonomy, options
        self.db, self.progress = collection.db, collection.progress
        self.method = METHODS[options.method]
        self.active = taxonomy.without(map(taxonomy.find, options.exclude))
        self.corrections = tags.corrections(self.db, taxonomy.name)
        language = collection.language
        self.source = None
        if options.source:
            self.source = open_source(self.db, options.source, language.code, self.progress)
        if refresh:
            self._forget_replies()
        self.graph = StoredGraph(self.db, self._examples(), self._counting_source())
        chosen = options if self.method.uses_embeddings else Options()
        model = chosen.model or default_model(language)
        encoder = Encoder(model, language.code, self.progress, chosen.device)
        self.embeddings = Embeddings(
            self.db, encoder, self.progress, collection.workers, collection.early
        )
        # Asking a source afresh may give other pages.
        source = self.source and (self.source.identity, marker.marker_of(self.db).refreshed)
        # Labels and merges change nothing that is learnt, but a merged category has one profile.
        self.matching = taxonomy.matching.fingerprint
        searched = (__version__, collection.fingerprint, language.code, self.matching)
        profiles = digest(searched, self.active.matching.fingerprint, source, options.pages)
        self.in_full = options.method in ("flat", "levelwise")  # they decide by the profiles alone
        self.features = digest(profiles, taxonomy.merges, self.in_full, collection.scale)
        counts = self.graph.counts if self.method.uses_sequences else None
        self.counts = address_of(counts)
        self.stamp = digest(
            profiles,
            options.method,
            self.method.uses_embeddings and encoder.identity,
            (self.counts, self.graph.examples),
            self.method.uses_sequences
            and options.keywords
            and (astuple(options.keywords), marker.marker_of(self.db).stop_words),
        )

    def _forget_replies(self) -> None:
        if not self.source:
            raise InputError("--refresh-source needs a --source.")
        StoredReplies(self.db).forget(self.source.identity)
        marker.note(self.db, refreshed=marker.marker_of(self.db).refreshed + 1)

    def _counting_source(self) -> Source | None:
        options, source = self.options, self.source
        if not source or not (options.source_counts or options.send_document_words):
            return None
        source.size()  # a source that cannot count says so now
        if not isinstance(source, IndexedSource) and not options.send_document_words:
            raise InputError(
                f"Counting at {source.name} sends it words from your documents. "
                "Allow that with --send-document-words."
            )
        return source

    def _examples(self) -> dict[str, list[str]]:
        """The documents that `sequence` takes its bases from, by category."""
        if not self.method.uses_sequences:
            return {}
        labelled = [(id, correction.stated[0]) for id, correction in self.corrections.items()]
        if file := self.options.examples:
            from graphcat.workspace.labels import matched_labels

            labels = matched_labels(self.db, self.taxonomy.matching, file, None, Columns())
            if labels.skipped or not labels.by_document:
                raise InputError(some(labels.skipped, 3) or f"{file} holds no labels.")
            labelled += [(id, tuple(found)) for id, found in labels.by_document.items()]
        examples = defaultdict(list)
        for id, categories in sorted(labelled):
            for category in categories:
                examples[category].append(id)
        return examples

    def run(self, storing: ExitStack | None) -> Tagger | None:
        """Do whatever of the learning is not already stored. Returns the Tagger, if it is new.

        The keywords and profiles are stored by the time that `storing` closes. Without it, they
        are stored only for a method that reads them.
        """
        name, slot = self.taxonomy.name, model_slot(self.db, self.taxonomy.name)
        with_graph = storing is not None or self.method.needs_graph
        is_learnt = slot.holds(self.stamp)
        has_features = not with_graph or taxonomies.listed(self.db)[name].features == self.features
        entries = self.collection.entries if self.method.uses_embeddings else ()
        with meanwhile(self.embeddings.completing(entries)):
            # Searching comes first, so that a source that is down leaves everything as it was.
            profiles = None if is_learnt and has_features else self._profiles()
            steps = self._storing(None if has_features else profiles) if with_graph else ()
            if storing is None or self.method.needs_graph or self.graph.counts:
                finish(steps)
            else:
                storing.enter_context(meanwhile(steps))
        if is_learnt or not profiles:
            return None
        with self.progress.step("Learning"):
            tagger = self._tagger(profiles)
            fitted = tagger.model_.method
            bases = fitted.bases if isinstance(fitted, NearestSequence) else []
            note = ModelNote(
                self.stamp, self.matching, self.counts, bases, fitted.topics_hardly_fit
            )
            slot.save(note, tagger.model_.as_bytes(Limits(), compress=False))
        return tagger

    def _storing(self, profiles: Profiles | None) -> Iterator[None]:
        """Steps that store the keyword graph, and these profiles."""
        collection, name, terms = self.collection, self.taxonomy.name, []
        if profiles:  # first, as this is Neo4j's work, which can go on beside the learning
            taxonomies.note(self.db, name, features=None)
            terms = store_profiles(collection, self.taxonomy, self.active, profiles, self.in_full)
            yield
        if self.options.keywords:
            yield from refreshing_keywords(collection, self.options.keywords, self.graph.counts)
            keywords.recount_unmentioned(self.db, terms)
        if profiles:
            taxonomies.note(self.db, name, features=self.features)

    def _profiles(self) -> Profiles:
        counted = self.collection.counted
        source = self.source or counted
        return build_profiles(self.active, source, counted.index, self.options.pages, self.progress)

    def _tagger(self, profiles: Profiles) -> Tagger:
        if self.taxonomy.merges and self.options.method == "levelwise":
            self.graph.propagated = propagated_apart(self.taxonomy, self.active, profiles)
        inputs = self.active, self.collection.counted, profiles
        tagger = Tagger(self.active).set_params(
            method=self.options.method, device=self.options.device
        )
        with self.embeddings.phrases("names", self.taxonomy.name) as names:
            training = Training(*inputs, self.embeddings.read, names, graph=self.graph)
            return tagger.learn(training, self.embeddings.encoder)
