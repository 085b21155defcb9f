"""The Tagger: texts in, tags out, in memory. The command line and the service use it too."""

import copy
import inspect
import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from graphcat.arguments import Label, Text, as_documents, as_labels
from graphcat.batches import batched
from graphcat.corpus.basis import basis_of
from graphcat.corrections import Correction
from graphcat.decision import Decision, Limits, Tag
from graphcat.documents import Document
from graphcat.embedding.encoder import Embedder, Encoder
from graphcat.embedding.models import default_model
from graphcat.errors import InputError, NotFitted
from graphcat.explanation import Explanation, explanation_of
from graphcat.methods.base import Batch, Method, Training
from graphcat.methods.profiles import build_profiles
from graphcat.model import METHODS, Model
from graphcat.options import Options
from graphcat.progress import Progress
from graphcat.sources import Source
from graphcat.sources.indexed import IndexedSource
from graphcat.text import language as languages
from graphcat.text.cleaning import own_text

if TYPE_CHECKING:
    from graphcat.taxonomy.reading import TaxonomyLike

_CELLS = 3_000_000  # documents times categories in one batch
_TEACHING = threading.Lock()  # not one for each Tagger, which could then not be copied


class Tagger:
    """Tags texts from the names of categories, with scikit-learn's habits.

    `taxonomy` is a file, a list of paths such as "Science > Space", or a nested dictionary.
    `model` is an embedding model's name or folder, or any `Embedder`. `source` gives the pages
    that category profiles are learnt from, if not the texts themselves. The other options are
    those of `graphcat classify`.
    """

    def __init__(
        self,
        taxonomy: "TaxonomyLike",
        *,
        method: Literal["adaptive", "flat"] = "adaptive",
        model: str | os.PathLike[str] | Embedder | None = None,
        device: Literal["cpu", "gpu"] = "cpu",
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
        self.device, self.alpha = device, Limits.alpha

    def fit(self, texts: Iterable[Text], y: Iterable[Label] | None = None) -> Self:
        """Learn from unlabelled texts. Any labels in `y` are then taught."""
        from graphcat.taxonomy.reading import as_taxonomy

        options, progress = self._options(), self.progress or Progress()
        documents = as_documents(texts)
        if all(document.is_blank for document in documents):
            raise InputError("There is no text to learn from. Give `fit` at least one.")
        language = language_of(documents, self.language)
        taxonomy = as_taxonomy(self.taxonomy, language.code)
        taxonomy = taxonomy.without(map(taxonomy.find, options.exclude))
        labels = None if y is None else as_labels(y, len(documents), taxonomy)
        embedder = self._embedder() or default_model(language)
        encoder = Encoder(embedder, language.code, progress, options.device)
        basis = basis_of(documents, lambda document: (document.text_hash, len(document.text)))
        collection = IndexedSource.of("the texts", "", language.code, basis)
        source = self.source or collection
        profiles = build_profiles(taxonomy, source, collection.index, self.pages, progress)
        by_hash = {document.text_hash: document for document in documents}

        def embed(hashes: Sequence[str]) -> np.ndarray:
            return encoder.cleaned([by_hash[text_hash] for text_hash in hashes])

        self.learn(Training(taxonomy, collection, profiles, embed, encoder.names), encoder)
        return self._teach(documents, labels) if labels else self

    def learn(self, training: Training, encoder: Encoder) -> Self:
        """`fit`, from inputs that are prepared already, as a workspace's are."""
        kind = METHODS[self.method]
        if kind.needs_graph and not training.graph:
            raise InputError(f"The method '{self.method}' needs Neo4j. Use a Workspace.")
        name, identity = (encoder.name, encoder.identity) if kind.uses_embeddings else (None, None)
        matching, english_only = training.taxonomy.matching, encoder.is_english_only
        fitted = kind.fit(replace(training, taxonomy=matching, english_only=english_only))
        language = training.collection.language
        model = Model(
            training.taxonomy, self.method, fitted, language, name, identity, device=encoder.device
        )
        self._fitted = model, encoder if kind.uses_embeddings else None
        return self

    def teach(self, texts: Iterable[Text], labels: Iterable[Label]) -> Self:
        """Learn from each text's right category or categories, with no new fit.

        An empty list says that no category fits. None teaches nothing.
        """
        documents = as_documents(texts)
        return self._teach(documents, as_labels(labels, len(documents), self.model_.taxonomy))

    def _teach(self, documents: list[Document], labels: list[list[str] | None]) -> Self:
        nothing = Correction(not_about=tuple(self.model_.taxonomy.children[None]))
        pairs = [(d, ids) for d, ids in zip(documents, labels, strict=True) if ids is not None]
        if pairs:
            batch = self.batch([document for document, _ in pairs])
            given = [Correction(tuple(ids), only=True) if ids else nothing for _, ids in pairs]
            with _TEACHING:
                model = self.model_
                method = model.method.taught(batch, given, model.taxonomy)
                taught = model.taught | dict(zip(batch.hashes, given, strict=True))
                self._fitted = replace(model, method=method, taught=taught), self.encoder_
        return self

    def review(self, texts: Iterable[Text], limit: int = 20) -> list[int]:
        """The positions of those of the fitted texts whose answers would teach the most."""
        hashes = [document.text_hash for document in as_documents(texts)]
        position = {text_hash: at for at, text_hash in reversed(list(enumerate(hashes)))}
        return [position[key] for key in self.model_.method.worth_asking(hashes, limit)]

    def with_method(self, method: Method) -> Self:
        """A copy of this Tagger, in which another fit of the same method decides."""
        other = copy.copy(self)
        other._fitted = replace(self.model_, method=method), self.encoder_
        return other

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
        ids = model.method.categories(model.taxonomy)
        rows = [np.empty((0, len(ids)))]
        for batch in self._batches(texts):
            rows.append(model.method.scores(batch, model.taxonomy).astype(float))
            for row, text_hash in enumerate(batch.hashes):
                if about := model.taught.get(text_hash, Correction()).about:
                    rows[-1][row] = [id in about for id in ids]
        scores = np.concatenate(rows) + 1e-12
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
        return self.explain_batch(document, self.batch([document], whole=True))[0]

    def explain_batch(
        self, document: Document, batch: Batch
    ) -> tuple[Explanation, dict[str, float]]:
        """Also gives the hashes of the texts that are most like it, with their similarity."""
        model, (decision,) = self.model_, self.decide(batch)
        evidence = model.method.evidence(batch, model.taxonomy, decision.guess)
        return explanation_of(
            document, decision, evidence, model, self.encoder_
        ), evidence.neighbours

    def batch(self, documents: Sequence[Document], *, whole: bool = False) -> Batch:
        """The documents as the method sees them. Those that it knows are read only if `whole`."""
        model, encoder = self.model_, self.encoder_
        hashes = [document.text_hash for document in documents]
        fresh = [row for row, key in enumerate(hashes) if whole or not model.method.knows(key)]
        read = [documents[row] for row in fresh]
        index = IndexedSource.of("", "", model.language, read).index
        vectors = encoder.cleaned(read) if encoder and read else np.empty((len(read), 0))
        return Batch(hashes, fresh, index, vectors, [()] * len(read), [set()] * len(hashes))

    def decide(self, batch: Batch) -> list[Decision]:
        return self.model_.decide(batch, self.limits)

    @property
    def limits(self) -> Limits:
        options = self._options()
        return Limits(options.top and int(options.top), options.min_confidence, self.alpha)

    @property
    def batch_size(self) -> int:
        return min(1000, _CELLS // len(self.model_.taxonomy) + 1)

    def _batches(self, texts: Iterable[Text]) -> Iterator[Batch]:
        documents = batched(as_documents(texts), self.batch_size, lambda d: len(d.text))
        return map(self.batch, documents)

    def save(self, path: str | os.PathLike[str]) -> None:
        """One file of arrays and JSON. Loading it runs no code."""
        Path(path).write_bytes(self.model_.as_bytes(self.limits))

    @classmethod
    def load(cls, path: str | os.PathLike[str], **options: Any) -> Self:
        """A Tagger that was fitted with an `Embedder` object needs it again, as `model`."""
        model, limits = Model.from_bytes(Path(path).read_bytes())
        return cls.of(
            model, **{"top": limits.top, "min_confidence": limits.min_confidence} | options
        )

    @classmethod
    def of(cls, model: Model, /, **options: Any) -> Self:
        usual: dict[str, Any] = {
            "method": model.method_name,
            "model": model.embedder,
            "device": model.device,
            "language": model.language,
        }
        tagger, encoder = cls(model.taxonomy, **usual | options), None
        if model.embedder_identity:
            if not (embedder := tagger._embedder()):
                raise InputError(
                    "This Tagger was fitted with your own embedder. Give it as `model`."
                )
            progress = tagger.progress or Progress()
            encoder = Encoder(embedder, model.language, progress, tagger.device)
            if encoder.identity != model.embedder_identity:
                raise InputError(
                    "This Tagger was fitted with another embedding model or device. Fit it again."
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
            device=self.device,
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


def language_of(documents: Sequence[Document], given: str | None) -> languages.Language:
    if given:
        return languages.Language(languages.language_code(given))
    sample = sorted(documents, key=lambda d: d.text_hash)[: languages.SAMPLE]
    openings = (own_text(d.title, d.text[: languages.OPENING]) for d in sample)
    return languages.detect_language(openings)
