"""One full run's inputs, and the model that they give."""

from collections import defaultdict
from contextlib import nullcontext
from dataclasses import astuple
from functools import partial

from graphcat import __version__
from graphcat.classifiers.adaptive.learning import learn, sample_rows
from graphcat.classifiers.base import Batch, Classifier
from graphcat.classifiers.profiles import Profiles, build_profiles, topic_of
from graphcat.classifiers.sequence import Base, Nearest, choose_bases
from graphcat.classifiers.wetzker import Flat, Levelwise
from graphcat.corrections import Correction
from graphcat.digests import digest
from graphcat.documents import Columns
from graphcat.errors import InputError
from graphcat.options import Options
from graphcat.packing import pack
from graphcat.progress import some
from graphcat.sources import Source
from graphcat.sources.indexed import IndexedSource
from graphcat.steps.collection import Collection
from graphcat.steps.embedding import Embeddings
from graphcat.steps.keywording import refresh_keywords
from graphcat.steps.labelling import matched_labels
from graphcat.steps.profiling import propagated_profiles, store_profiles
from graphcat.steps.scoring import frozen_collection
from graphcat.steps.sourcing import address_of, open_source
from graphcat.store import keywords, tags, taxonomies
from graphcat.store.models import StoredAnswers, classifier_slot
from graphcat.taxonomy import Taxonomy
from graphcat.text.models import MULTILINGUAL_MODEL, default_model, model_name

SEARCHED_EXAMPLES = 10  # a category's best results, tried as bases where none are given


class Learning:
    def __init__(
        self, collection: Collection, taxonomy: Taxonomy, options: Options, refresh: bool
    ) -> None:
        self.collection, self.taxonomy, self.options = collection, taxonomy, options
        self.db, self.progress = collection.db, collection.progress
        self.excluded = sorted({taxonomy.find(reference) for reference in options.exclude})
        self.active = taxonomy.without(self.excluded)
        if not self.active.ids:
            raise InputError("--exclude leaves no category. Exclude fewer.")
        self.corrections = tags.corrections(self.db, taxonomy.name)
        self.examples = self._given_examples()
        language = collection.language
        self.source = None
        if options.source:
            self.source = open_source(self.db, options.source, language.code, self.progress)
        if refresh:
            self._forget_answers()
        self.counts = self._counting_source()
        self.embeddings = None
        if options.method == "adaptive":
            usual = MULTILINGUAL_MODEL if language.mixed else default_model(language.code)
            model = model_name(options.model) if options.model else usual
            self.embeddings = Embeddings(self.db, model, language.code, self.progress)
        sequence = options.method == "sequence"
        self.about = {
            "method": options.method,
            "taxonomy": taxonomy.fingerprint,
            "corrections": tags.fingerprint(self.corrections),
            "language": language.code,
            "model": self.embeddings and self.embeddings.model,
            "embedder": self.embeddings and self.embeddings.identity,
            "excluded": self.excluded,
            "counts": address_of(self.counts) if self.counts and sequence else None,
        }
        searched = (__version__, collection.fingerprint, language.code, taxonomy.fingerprint)
        # Asking a source afresh may give other pages.
        source = self.source and (self.source.identity, (self.db.marker() or {}).get("refreshed"))
        self.features = digest(searched, self.excluded, source, options.pages)
        self.stamp = digest(
            self.features,
            self.about,
            (options.alpha, options.top, options.min_confidence, self.examples),
            astuple(options.keywords) if sequence and options.keywords else None,
        )

    def _forget_answers(self) -> None:
        if not self.source:
            raise InputError("--refresh-source needs a --source.")
        StoredAnswers(self.db).forget(self.source.identity)
        times = (self.db.marker() or {}).get("refreshed", 0)
        self.db.write("set_marker", properties={"refreshed": times + 1})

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

    def _given_examples(self) -> dict[str, list[str]]:
        if not self.options.examples:
            return {}
        labels = matched_labels(self.db, self.taxonomy, self.options.examples, None, Columns())
        if labels.skipped or not labels.by_document:
            raise InputError(some(labels.skipped, 3) or f"{self.options.examples} holds no labels.")
        examples = defaultdict(list)
        for id, categories in sorted(labels.by_document.items()):
            for category in categories:
                examples[category].append(id)
        return examples

    def run(self) -> None:
        """Do whatever of the learning is not already stored."""
        name, slot = self.taxonomy.name, classifier_slot(self.db, self.taxonomy.name)
        is_learnt = slot.about().get("stamp") == self.stamp
        has_features = taxonomies.listed(self.db)[name]["features"] == self.features
        entries = self.collection.entries
        with self.embeddings.meanwhile(entries) if self.embeddings else nullcontext():
            # Searching comes first, so that a source that is down leaves everything as it was.
            profiles = None if is_learnt and has_features else self._profiles()
            if self.options.keywords:
                refresh_keywords(self.collection, self.options.keywords, self.counts)
            if profiles and not has_features:
                taxonomies.note(self.db, name, features=None)
                index = self.collection.whole.index
                store_profiles(self.db, self.taxonomy, self.active, profiles, index, self.progress)
                taxonomies.note(self.db, name, features=self.features)
        if profiles and not is_learnt:
            with self.progress.step("Learning"):
                classifier = self._classifier(profiles)
                bases = classifier.bases if isinstance(classifier, Nearest) else []
                slot.save(pack(classifier), self.stamp, **self.about, bases=bases)

    def _profiles(self) -> Profiles:
        whole = self.collection.whole
        source = self.source or whole
        return build_profiles(self.active, source, whole.index, self.options.pages, self.progress)

    def _classifier(self, profiles: Profiles) -> Classifier:
        options, whole = self.options, self.collection.whole
        limits = (options.top, options.min_confidence or 0.0)
        if options.method == "flat":
            return Flat(profiles.vocabulary, profiles.own, *limits)
        if options.method == "levelwise":
            vectors = propagated_profiles(self.db, self.active, profiles.vocabulary)
            return Levelwise(profiles.vocabulary, vectors, *limits, options.alpha)
        if not self.embeddings:
            return Nearest(self._bases(), *limits)
        corrections = [self.corrections.get(id, Correction()) for id in whole.ids]
        rows = sample_rows(whole.hashes, corrections, len(self.active))
        hashes = [whole.hashes[row] for row in rows]
        sample = Batch(whole.index.select(rows), hashes, self.embeddings.read(hashes), [], [])
        taught = [corrections[row] for row in rows]
        names = partial(self.embeddings.names, taxonomy=self.taxonomy.name)
        return learn(self.active, sample, taught, profiles, names, whole.analyzer, options)

    def _bases(self) -> list[Base]:
        whole, active = self.collection.whole, self.active
        examples = {id: list(self.examples.get(id, ())) for id in active.ids}
        for document, correction in self.corrections.items():
            for id in set(correction.about) & examples.keys():
                examples[id].append(document)
        leaves = [id for id in active.ids if not active.children[id] and not examples[id]]
        found = whole.search([topic_of(active, id) for id in leaves], SEARCHED_EXAMPLES)
        examples |= {
            id: [p.address for p in pages] for id, pages in zip(leaves, found, strict=True)
        }
        rows = keywords.read(self.db, {id for ids in examples.values() for id in ids})
        bases = choose_bases(examples, {r["id"]: r["sequence"] for r in rows}, self.counts or whole)
        if not bases:
            raise InputError("No category has an example with keywords. Give some with --examples.")
        if not self.counts:
            frozen_collection(self.db, self.taxonomy.name).save(pack(whole), self.stamp)
        return bases
