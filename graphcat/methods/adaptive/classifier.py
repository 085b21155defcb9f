"""The default method: self-training from the names, and a layer that learns from answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from graphcat.corpus.index import Index
from graphcat.corpus.neighbours import TERMS, Neighbourhoods, Sample
from graphcat.corpus.vectors import Sparse, best_columns, heaviest, largest, softmax, unit
from graphcat.corpus.vocabulary import Vocabulary
from graphcat.corrections import Correction
from graphcat.decision import Decision, Limits, decide, rolled_up
from graphcat.methods.adaptive import asking, tuning
from graphcat.methods.adaptive.answers import KEPT, SOFTNESS, AnswerLayer
from graphcat.methods.adaptive.confidence import Confidence, chances, general_topics
from graphcat.methods.adaptive.judging import Judged, Verdict
from graphcat.methods.adaptive.names import name_phrases, name_vectors, unused_names
from graphcat.methods.adaptive.readings import Kernel, Readings, kernel
from graphcat.methods.adaptive.screening import Screen
from graphcat.methods.adaptive.self_training import NameModel, NameScores, Parts, SelfTrained
from graphcat.methods.adaptive.teaching import teach
from graphcat.methods.base import Batch, Evidence, Method, Training
from graphcat.methods.profiles import Profiles, topic_of
from graphcat.model_answers import ModelAnswer
from graphcat.taxonomy import Taxonomy

_MOST_FOOTHOLDS = 2000  # names and examples that join the answers
_FEWEST_SAMPLED = 200


@dataclass
class Adaptive(Method):
    ids: list[str]  # the categories that compete
    sample: Sample
    by_name: NameModel
    trained: SelfTrained
    confidence: Confidence
    screen: Screen
    sample_chances: Sparse
    sample_leanings: Sparse
    sample_fits: np.ndarray
    footholds: Readings
    foothold_columns: np.ndarray
    answers: AnswerLayer | None = None
    judged: Judged = field(default_factory=Judged)

    uses_embeddings = True

    @classmethod
    def fit(cls, training: Training) -> Self:
        taxonomy, analyzer, embed = (
            training.taxonomy,
            training.collection.analyzer,
            training.embed_names,
        )
        ids = _candidates(taxonomy)
        names, general = name_vectors(taxonomy, ids, embed), embed(general_topics())
        screen = Screen.of(embed, english_only=training.english_only)
        sample, texts, profiles = _sample(training, screen, np.concatenate([names, general]))
        by_name = NameModel.fit(
            names,
            profiles[[taxonomy.column[id] for id in ids]],
            [name_phrases(taxonomy, id, analyzer) for id in ids],
            unused_names(taxonomy, ids, texts.index, analyzer),
            sample,
            texts,
        )
        named = by_name.read(sample, texts)
        trained, scores = SelfTrained.fit(by_name.centred, named, sample, texts)
        confidence = Confidence.fit(general, names, sample, texts, named, scores)
        fits = confidence.fits(names, sample, texts, named, scores)
        found = _found(confidence, texts, named, scores, fits)
        footholds = _footholds(training, ids, names, sample)
        return cls(ids, sample, by_name, trained, confidence, screen, *found, *footholds)

    @property
    def topics_hardly_fit(self) -> bool:
        return self.confidence.doubt > 0.5

    def knows(self, text_hash: str) -> bool:
        return text_hash in self.sample.row

    def _categories(self, taxonomy: Taxonomy) -> list[str]:
        return self.answers.ids if self.answers else self.ids

    @cached_property
    def _sampled(self) -> Readings:
        sample, flaws = self.sample, [""] * len(self.sample.hashes)
        found = self.sample_chances, self.sample_leanings, self.sample_fits
        return Readings(sample.hashes, sample.centred, sample.words, *found, flaws)

    def names_only(self, batch: Batch) -> tuple[Neighbourhoods, NameScores, Parts, np.ndarray]:
        """The calculation for the batch's fresh texts, up to their scores."""
        hashes = [batch.hashes[row] for row in batch.fresh]
        texts = self.sample.around(batch.index, hashes, batch.embeddings)
        named = self.by_name.read(self.sample, texts)
        blended = unit(texts.blend(texts.centred, self.sample.centred))
        parts = named.parts | self.trained.parts(texts, blended, named)
        return texts, named, parts, self.trained.total(parts)

    def _read(self, batch: Batch) -> Readings:
        """The sample's texts were read at the fit."""
        known = [row for row, text_hash in enumerate(batch.hashes) if self.knows(text_hash)]
        rows = [self.sample.row[batch.hashes[row]] for row in known]
        if len(known) == len(batch):
            return self._sampled.select(rows)
        texts, named, _, scores = self.names_only(batch)
        names, confidence = self.by_name.names, self.confidence
        fits = confidence.fits(names, self.sample, texts, named, scores)
        topics = np.concatenate([names, confidence.general])
        fresh = Readings(
            [batch.hashes[row] for row in batch.fresh],
            texts.centred.astype(np.float32),
            heaviest(texts.words, TERMS),
            *_found(confidence, texts, named, scores, fits),
            self.screen.flaws(batch.index, batch.embeddings, topics, texts.words),
        )
        if not known:
            return fresh
        place = {row: at for at, row in enumerate([*batch.fresh, *known])}
        both = fresh + self._sampled.select(rows)
        return both.select([place[row] for row in range(len(batch))])

    def _chances(self, texts: Readings) -> np.ndarray:
        return (
            self.answers.chances(texts, self.footholds) if self.answers else texts.chances.toarray()
        )

    def _scores(self, batch: Batch, taxonomy: Taxonomy) -> np.ndarray:
        return self._chances(self._read(batch))

    def _decide(self, batch: Batch, taxonomy: Taxonomy, limits: Limits) -> list[Decision]:
        texts = self._read(batch)
        allowed = batch.allowed(self._categories(taxonomy))
        return self._decisions(
            texts, self._chances(texts) * allowed, batch.refused, taxonomy, limits
        )

    def _decisions(
        self,
        texts: Readings,
        found: np.ndarray,
        refused: Sequence[set[str]],
        taxonomy: Taxonomy,
        limits: Limits,
    ) -> list[Decision]:
        ids, decisions = self._categories(taxonomy), []
        best = best_columns(found, max(KEPT, limits.top or 0))
        values = np.take_along_axis(found, best, 1).round(5).tolist()
        for row, columns in enumerate(best.tolist()):
            likely = {
                ids[column]: value
                for column, value in zip(columns, values[row], strict=True)
                if ids[column] not in refused[row]
            }
            if texts.flaws[row]:
                decisions.append(Decision(reason=texts.flaws[row]))
                continue
            decision = decide(likely, float(texts.fits[row]), refused[row], taxonomy, limits)
            decision.chances = likely
            verdict = self._verdicts.get(texts.hashes[row])
            decisions.append(verdict.over(decision, refused[row], limits) if verdict else decision)
        return decisions

    @cached_property
    def _verdicts(self) -> dict[str, Verdict]:
        return {verdict.text_hash: verdict for verdict in self.judged.verdicts}

    def _taught(
        self,
        batch: Batch,
        corrections: Sequence[Correction | None],
        taxonomy: Taxonomy,
        model_answers: Sequence[Sequence[ModelAnswer]],
    ) -> Self:
        """A later answer about a text takes the place of an earlier one."""
        texts, given = self._read(batch), list(corrections)
        if self.answers:
            texts, given = self.answers.answered + texts, [*self.answers.corrections, *given]
        fit = partial(
            AnswerLayer.fit,
            footholds=self.footholds,
            foothold_columns=self.foothold_columns,
            candidates=self.ids,
            taxonomy=taxonomy,
            kernel=self._kernel("fit"),
        )
        usual = float(self.sample_chances.max(axis=1).mean()) if model_answers else 0
        answers, judged = teach(texts, given, model_answers, taxonomy, fit, self._unanswered, usual)
        return replace(self, answers=answers, judged=judged if model_answers else self.judged)

    def _unanswered(
        self, texts: Readings, layer: AnswerLayer | None
    ) -> tuple[np.ndarray, list[str]]:
        """Each text's chances had its own answer not been taught, and their categories."""
        if not layer:
            return texts.chances.toarray(), self.ids
        found = layer.chances(texts, self.footholds)
        row = {text_hash: row for row, text_hash in enumerate(layer.answered.hashes)}
        taught = [at for at, text_hash in enumerate(texts.hashes) if text_hash in row]
        found[taught] = layer.left_out[[row[texts.hashes[at]] for at in taught]].toarray()
        return found, layer.ids

    def _left_out(self, batch: Batch, taxonomy: Taxonomy, limits: Limits) -> list[Decision]:
        texts = self._read(batch)
        found, _ = self._unanswered(texts, self.answers)
        return self._decisions(texts, found, [set()] * len(batch), taxonomy, limits)

    def ranked(self, batch: Batch) -> list[list[str]]:
        """For each text, all categories that compete, the likeliest first."""
        texts = self._read(batch)
        nearness = texts.embeddings @ self.by_name.centred.T  # only the likeliest have a chance
        scores = self._chances(texts)[:, : len(self.ids)] + nearness / 100
        return [
            [self.ids[column] for column in row] for row in (-scores).argsort(1, "stable").tolist()
        ]

    def worth_asking(self, hashes: Sequence[str], limit: int) -> list[str]:
        """Only the sample's texts are considered."""
        answered = self.answers.answered if self.answers else self._sampled.select([])
        known = (set(hashes) - set(answered.hashes)) & self.sample.row.keys()
        pool = self._sampled.select(sorted(self.sample.row[h] for h in known)[: asking.POOL])
        if not len(pool):
            return []
        between = self._kernel("pool and answered")(pool, answered, np.float32)
        if self.answers:
            to_footholds = self._kernel("pool and footholds")(pool, self.footholds, np.float32)
            scores = self.answers.scores(pool, between, to_footholds)
        else:
            scores = pool.leanings.toarray()
        within = self._kernel("pool")(pool, pool, np.float32)
        among_answered = self._kernel("answered")(answered, answered)
        chosen = asking.worth_asking(within, between, among_answered, scores, limit)
        return [pool.hashes[row] for row in chosen]

    def _kernel(self, use: str) -> Kernel:
        """`Memoised` keeps one for each use."""
        return kernel

    def _evidence(self, batch: Batch, taxonomy: Taxonomy, guess: str | None) -> Evidence:
        ids, readings = self._categories(taxonomy), self._read(batch)
        texts, _, parts, _ = self.names_only(batch)
        found = self._chances(readings)[0] * batch.allowed(ids)[0]
        likely = {ids[c]: round(float(found[c]), 5) for c in best_columns(found[None], KEPT)[0]}
        near = (self.sample.hashes[row] for row in texts.near[0])
        neighbours = dict(zip(near, texts.similarity[0].tolist(), strict=True))
        if guess not in self.ids or len(self.ids) < 2:
            return Evidence(rolled_up(likely, taxonomy), {}, neighbours=neighbours)
        best, trained = self.ids.index(guess), self.trained
        rival = next(
            int(c) for c in np.argsort(-found[: len(self.ids)], kind="stable") if c != best
        )
        weights = trained.word_weights[texts.words.indices][:, [best]].toarray()[:, 0]
        terms = (self.sample.vocabulary.terms[column] for column in texts.words.indices)
        gains = texts.words.data * (weights - trained.baseline[best])
        words = dict(zip(terms, gains.tolist(), strict=True))
        for phrase in self.by_name.phrases[best]:
            if len(batch.index.occurrences(phrase)[0]):  # a name in the text counts on its own
                trust = float(self.by_name.trust[best]) + 0.1
                words |= {term: max(words.get(term, 0), 0) + trust for term in phrase}
        leads = {name: float(part[0, best] - part[0, rival]) for name, part in parts.items()}
        if self.answers:
            before = readings.chances.toarray()[0]
            leads["answers"] = _log_ratio(found, best, rival) - _log_ratio(before, best, rival)
        return Evidence(
            rolled_up(likely, taxonomy),
            {batch.index.spelling(term): gain for term, gain in words.items()},
            leads,
            neighbours,
            trained.centroids[best] + self.by_name.centred[best],
        )


def _found(
    confidence: Confidence,
    texts: Neighbourhoods,
    named: NameScores,
    scores: np.ndarray,
    fits: np.ndarray,
) -> tuple[Sparse, Sparse, np.ndarray]:
    """The chances, leanings and fits of Readings."""
    leanings = fits[:, None] * softmax(scores / SOFTNESS)
    found = chances(scores, confidence.signs(texts, named, scores), fits, named.mentioned)
    return largest(found, KEPT), largest(leanings, KEPT), fits


def _log_ratio(chances: np.ndarray, one: int, other: int) -> float:
    return float(np.log((chances[one] + 1e-3) / (chances[other] + 1e-3)))


def _candidates(taxonomy: Taxonomy) -> list[str]:
    """The leaves. An "Other" at the top has no meaning to learn from."""
    leaves = [id for id in taxonomy.ids if not taxonomy.children[id]]
    return [id for id in leaves if taxonomy.parent[id] or not taxonomy.is_catch_all(id)] or leaves


def _sample(
    training: Training, screen: Screen, topics: np.ndarray
) -> tuple[Sample, Neighbourhoods, Sparse]:
    """Distinct texts that can be tagged, and the categories' profiles over their terms."""
    collection = training.collection
    size = max(_FEWEST_SAMPLED, tuning.SAMPLE_CELLS // len(training.taxonomy))
    rows = collection.shuffled[: min(tuning.SAMPLE, size)]
    index, hashes = collection.index.select(rows), [collection.hashes[row] for row in rows]
    embeddings = training.embed_documents(hashes)
    vocabulary, profiles = _shared_terms(training.profiles, index)
    flaws = screen.flaws(index, embeddings, topics, vocabulary.vectors(index))
    if any(flaws):
        kept = [row for row, flaw in enumerate(flaws) if not flaw]
        # With nothing left, one text holds the sample's place, under a hash that no text has.
        hashes, kept = [hashes[row] for row in kept] or [""], kept or [0]
        index, embeddings = index.select(kept), embeddings[kept]
    return *Sample.of(index, hashes, embeddings, vocabulary), profiles


def _shared_terms(profiles: Profiles, index: Index) -> tuple[Vocabulary, Sparse]:
    """Only terms in two or more texts can relate one to another. Also the profiles over those."""
    known = profiles.vocabulary
    shared = {index.terms[term] for term in np.flatnonzero(index.holding > 1).tolist()}
    if profiles.outside:
        shared |= {known.terms[column] for column in np.unique(profiles.own.indices).tolist()}
    terms = sorted(shared)
    columns = np.array([known.column[term] for term in terms], int)
    return Vocabulary(terms, known.idf[columns], known.unseen), profiles.own[:, columns]


def _footholds(
    training: Training, ids: list[str], names: np.ndarray, sample: Sample
) -> tuple[Readings, np.ndarray]:
    """Each category's name and examples as texts, and the column that each belongs to."""
    taxonomy = training.taxonomy
    ranked = sorted(
        (rank, column, example)
        for column, id in enumerate(ids)
        for rank, example in enumerate(taxonomy[id].examples)
    )
    named = list(range(len(ids))) if len(ids) <= _MOST_FOOTHOLDS / 2 else []
    examples = [example for _, _, example in ranked[: _MOST_FOOTHOLDS - len(named)]]
    columns = named + [column for _, column, _ in ranked[: len(examples)]]
    topics = (topic_of(taxonomy, ids[column]) for column in named)
    texts = [f"{topic.name}. {topic.description}" for topic in topics] + examples
    vectors = np.concatenate(
        [names[named], *([training.embed_names(examples)] if examples else [])]
    )
    words = sample.vocabulary.vectors(Index.of([*texts, ""], training.collection.analyzer))[:-1]
    nothing, blank = Sparse((len(texts), len(ids)), dtype=np.float32), [""] * len(texts)
    embeddings = sample.centre(vectors).astype(np.float32)
    return Readings(
        blank, embeddings, words, nothing, nothing, np.ones(len(texts)), blank
    ), np.array(columns, int)
