"""The Tagger: texts in, tags out, in memory. The command line and the service use it too."""

import inspect
import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np

from graphcat.arguments import Label, Text, as_documents, as_labels
from graphcat.batches import batched
from graphcat.corrections import Correction
from graphcat.decision import Decision, Limits, Tag
from graphcat.documents import Document
from graphcat.embedding.encoder import Embedder, Encoder
from graphcat.embedding.models import default_model
from graphcat.errors import InputError, NotFitted
from graphcat.explanation import Explanation, explanation_of
from graphcat.methods.base import Batch, Training
from graphcat.methods.profiles import build_profiles
from graphcat.model import METHODS, Model
from graphcat.options import Options
from graphcat.progress import Progress
from graphcat.sources import Source
from graphcat.sources.indexed import IndexedSource
from graphcat.taxonomy.reading import TaxonomyLike, as_taxonomy
from graphcat.text import language as languages
from graphcat.text.cleaning import own_text

_CELLS = 3_000_000  # documents times categories in one batch


class Tagger:
    """Tags texts from the names of categories, with scikit-learn's habits.

    `taxonomy` is a file, a list of paths such as "Science > Space", or a nested dictionary.
    `model` is an embedding model's name or folder, or any `Embedder`. `source` gives the pages
    that category profiles are learnt from, if not the texts themselves. The other options are
    those of `graphcat classify`.
    """

    def __init__(
        self,
        taxonomy: TaxonomyLike,
        *,
        method: Literal["adaptive", "flat"] = "adaptive",
        model: str | os.PathLike[str] | Embedder | None = None,
        language: str | None = None,
        top: int | None = None,
        min_confidence: float | None = None,
        exclude: Sequence[str] = (),
        source: Source | None = None,
        pages: int = 20,
        progress: Progress | None = None,
    ) -> None:
        self.taxonomy, self.method, self.model, self.language = taxonomy, method, model, language
        self.top, self.min_confidence, self.exclude = top, min_confidence, exclude
        self.source, self.pages, self.progress = source, pages, progress
        self.alpha = Limits.alpha
        self._teaching = threading.Lock()

    def fit(self, texts: Iterable[Text], y: Iterable[Label] | None = None) -> Self:
        """Learn from unlabelled texts. Any labels in `y` are then taught."""
        self._documents, self._corrections = as_documents(texts), dict[str, Correction]()
        self._vectors: dict[str, np.ndarray] = {}
        if all(document.is_blank for document in self._documents):
            raise InputError("There is no text to learn from. Give `fit` at least one.")
        self._fit()
        return self if y is None else self.teach([vars(d) for d in self._documents], y)

    def teach(self, texts: Iterable[Text], labels: Iterable[Label]) -> Self:
        """Learn from each text's right category, or list of categories. None teaches nothing."""
        documents = as_documents(texts)
        given = as_labels(labels, len(documents), self.model_.taxonomy)
        with self._teaching:
            known = {document.text_hash: document.id for document in self._documents}
            for document, ids in zip(documents, given, strict=True):
                if document.text_hash not in known:
                    known[document.text_hash] = document.id = f"{len(self._documents):09}"
                    self._documents.append(document)
                if ids:
                    self._corrections[known[document.text_hash]] = Correction(tuple(ids), only=True)
            self._fit()
        return self

    def _fit(self) -> None:
        options = self._options()
        documents, progress = self._documents, self.progress or Progress()
        if self.language:
            language = languages.Language(languages.language_code(self.language))
        else:
            sample = sorted(documents, key=lambda d: d.text_hash)[: languages.SAMPLE]
            openings = (own_text(d.title, d.text[: languages.OPENING]) for d in sample)
            language = languages.detect_language(openings)
        taxonomy = as_taxonomy(self.taxonomy, language.code)
        taxonomy = taxonomy.without(map(taxonomy.find, options.exclude))
        encoder = Encoder(self._embedder() or default_model(language), language.code, progress)
        collection = IndexedSource.of("the texts", "", language.code, documents)
        source = self.source or collection
        profiles = build_profiles(taxonomy, source, collection.index, self.pages, progress)
        by_hash = {document.text_hash: document for document in documents}

        def embed(hashes: Sequence[str]) -> np.ndarray:
            if fresh := [key for key in hashes if key not in self._vectors]:
                made = encoder.documents(
                    [own_text(by_hash[k].title, by_hash[k].text) for k in fresh]
                )
                self._vectors |= dict(zip(fresh, made, strict=True))
            return np.array([self._vectors[key] for key in hashes])

        training = Training(taxonomy, collection, profiles, self._corrections, embed, encoder.names)
        self.learn(training, encoder)

    def learn(self, training: Training, encoder: Encoder) -> Self:
        """`fit`, from inputs that are prepared already, as a workspace's are."""
        kind = METHODS[self.method]
        if kind.needs_graph and not training.graph:
            raise InputError(f"The method '{self.method}' needs Neo4j. Use a Workspace.")
        embedder = (encoder.name, encoder.identity) if kind.uses_embeddings else (None, None)
        language = training.collection.language
        model = Model(training.taxonomy, self.method, kind.fit(training), language, *embedder)
        self._fitted = model, encoder if kind.uses_embeddings else None
        return self

    @property
    def model_(self) -> Model:
        """What was learnt."""
        if not self.__sklearn_is_fitted__():
            raise NotFitted("This Tagger has learnt nothing yet. Call `fit` with some texts first.")
        return self._fitted[0]

    @property
    def encoder_(self) -> Encoder | None:
        return self._fitted[1] if self.model_ else None

    @property
    def classes_(self) -> np.ndarray:
        """The paths of the categories that can be a guess."""
        model = self.model_
        return np.array([model.taxonomy.path[id] for id in model.method.categories(model.taxonomy)])

    def predict(self, texts: Iterable[Text]) -> np.ndarray:
        """The path of each text's best guess, or None."""
        path = self.model_.taxonomy.path
        guesses = (d.guess for batch in self._batches(texts) for d in self.decide(batch))
        return np.array([guess and path[guess] for guess in guesses], dtype=object)

    def predict_proba(self, texts: Iterable[Text]) -> np.ndarray:
        """Texts by `classes_`: the chance that each is the best category. A row adds up to 1."""
        model = self.model_
        rows = [model.method.scores(batch, model.taxonomy) for batch in self._batches(texts)]
        scores = np.concatenate([np.empty((0, len(self.classes_))), *rows]) + 1e-12
        return scores / scores.sum(axis=1, keepdims=True)

    def tag(self, texts: Iterable[Text]) -> list[list[Tag]]:
        """Each text's tags, best first: one category, several, a parent, or none."""
        path = self.model_.taxonomy.path
        return [
            [Tag(path[id], round(confidence, 4), id) for id, confidence in decision.tags.items()]
            for batch in self._batches(texts)
            for decision in self.decide(batch)
        ]

    def score(self, texts: Iterable[Text], y: Iterable[Label]) -> float:
        """The share of labelled texts whose guess is one of their labels, or lies below one."""
        taxonomy = self.model_.taxonomy
        guesses = [d.guess for batch in self._batches(texts) for d in self.decide(batch)]
        pairs = zip(guesses, as_labels(y, len(guesses), taxonomy), strict=True)
        right = [bool(g and taxonomy.lineage(g) & set(ids)) for g, ids in pairs if ids]
        return sum(right) / max(1, len(right))

    def explain(self, text: Text) -> Explanation:
        (document,) = as_documents([text])
        return self.explain_batch(document, self.batch([document]))[0]

    def explain_batch(
        self, document: Document, batch: Batch
    ) -> tuple[Explanation, dict[str, float]]:
        """Also gives the hashes of the texts that are most like it, with their similarity."""
        model, (decision,) = self.model_, self.decide(batch)
        evidence = model.method.evidence(batch, model.taxonomy, decision.guess)
        return explanation_of(
            document, decision, evidence, model, self.encoder_
        ), evidence.neighbours

    def batch(self, documents: Sequence[Document]) -> Batch:
        """The documents as the method sees them."""
        source, encoder = IndexedSource.of("", "", self.model_.language, documents), self.encoder_
        vectors = np.empty((len(documents), 0))
        if encoder:
            vectors = encoder.documents([own_text(d.title, d.text) for d in documents])
        nothing: list[Any] = [()] * len(documents)
        return Batch(source.index, source.hashes, vectors, nothing, nothing)

    def decide(self, batch: Batch) -> list[Decision]:
        options = self._options()
        limits = Limits(options.top, options.min_confidence, self.alpha)
        return self.model_.method.decide(batch, self.model_.taxonomy, limits)

    @property
    def batch_size(self) -> int:
        return min(1000, _CELLS // len(self.model_.taxonomy) + 1)

    def _batches(self, texts: Iterable[Text]) -> Iterator[Batch]:
        documents = batched(as_documents(texts), self.batch_size, lambda d: len(d.text))
        return map(self.batch, documents)

    def save(self, path: str | os.PathLike[str]) -> None:
        """One file of arrays and JSON. Loading it runs no code."""
        Path(path).write_bytes(self.model_.as_bytes())

    @classmethod
    def load(cls, path: str | os.PathLike[str], **options: Any) -> Self:
        """A Tagger that was fitted with an `Embedder` object needs it again, as `model`."""
        return cls.of(Model.from_bytes(Path(path).read_bytes()), **options)

    @classmethod
    def of(cls, model: Model, /, **options: Any) -> Self:
        usual: dict[str, Any] = {
            "method": model.method_name,
            "model": model.embedder,
            "language": model.language,
        }
        tagger, encoder = cls(model.taxonomy, **usual | options), None
        if model.embedder_identity:
            if not (embedder := tagger._embedder()):
                raise InputError(
                    "This Tagger was fitted with your own embedder. Give it as `model`."
                )
            encoder = Encoder(embedder, model.language, tagger.progress or Progress())
            if encoder.identity != model.embedder_identity:
                raise InputError(
                    "This Tagger was fitted with another embedding model. Fit it again."
                )
        tagger._fitted = model, encoder
        return tagger

    def _embedder(self) -> str | Embedder | None:
        if isinstance(self.model, str | os.PathLike):
            return os.fspath(self.model)
        if self.model is None or isinstance(self.model, Embedder):
            return self.model
        raise TypeError("`model` must be a name, a folder, or an object with `encode(texts)`.")

    def _options(self) -> Options:
        """As in scikit-learn, options are checked when they are used."""
        exclude = [self.exclude] if isinstance(self.exclude, str) else self.exclude
        return Options(
            self.method,
            pages=self.pages,
            top=self.top,
            min_confidence=self.min_confidence,
            exclude=exclude,
        )

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **options: Any) -> Self:
        if unknown := options.keys() - self.get_params().keys():
            raise ValueError(f"A Tagger has no option '{min(unknown)}'.")
        vars(self).update(options)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return "_fitted" in vars(self)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=False),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(one_d_array=True, two_d_array=False, string=True),
        )
