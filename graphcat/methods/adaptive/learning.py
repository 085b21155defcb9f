"""Learns the adaptive model from a bounded sample of the collection."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from graphcat.corpus.neighbours import Neighbourhoods, Sample
from graphcat.corpus.vectors import Sparse, softmax, unit
from graphcat.corpus.vocabulary import Vocabulary
from graphcat.corrections import Correction
from graphcat.methods.adaptive import tuning
from graphcat.methods.adaptive.names import mentions, name_phrases, name_vectors
from graphcat.methods.adaptive.policy import Policy
from graphcat.methods.adaptive.scores import (
    CorrectionRidge,
    Seed,
    SelfTrained,
    Spreads,
    fixed_parts,
)
from graphcat.methods.base import Batch, Training
from graphcat.methods.profiles import Profiles
from graphcat.taxonomy import Taxonomy


def sample_rows(
    hashes: Sequence[str], corrections: Sequence[Correction], categories: int
) -> list[int]:
    """Distinct texts, corrected ones first. Going by hash makes it random, yet free of history."""
    size = min(tuning.SAMPLE, max(tuning.SAMPLE_AT_LEAST, tuning.SAMPLE_CELLS // categories))
    first: dict[str, int] = {}
    for row in sorted(range(len(hashes)), key=lambda row: (not corrections[row], hashes[row])):
        first.setdefault(hashes[row], row)
    corrected = min(tuning.TAUGHT_AT_MOST, sum(map(bool, corrections)))
    return list(first.values())[: size + corrected]


def learn(training: Training) -> tuple[Any, ...]:
    """The fields of `Adaptive`."""
    taxonomy, collection, profiles = training.taxonomy, training.collection, training.profiles
    embed, analyzer = training.embed_names, collection.analyzer
    every = [training.corrections.get(id, Correction()) for id in collection.ids]
    rows = sample_rows(collection.hashes, every, len(taxonomy))
    hashes, corrections = [collection.hashes[row] for row in rows], [every[row] for row in rows]
    sample = Batch(collection.index.select(rows), hashes, training.embed_documents(hashes), [], [])
    ids = _candidates(taxonomy, corrections)
    in_context, alone = name_vectors(taxonomy, ids, embed)
    vocabulary, own = _shared_terms(profiles, sample)
    anchors, view = Sample.of(sample, vocabulary)
    blended = view.blend(view.centred, anchors.centred)
    each = len(sample) / len(ids)

    seed = _seed(in_context, own[[taxonomy.column[id] for id in ids]], view, blended, each)
    seeded = seed.score(view, blended)
    phrases = [name_phrases(taxonomy, id, analyzer) for id in ids]
    named = mentions(sample.index, phrases).toarray()
    naming = (named[np.arange(len(named)), seeded.argmax(axis=1)] > 0).mean() / tuning.USUAL_NAMING
    trust = _trust_in_mentions(named > 0, seeded, naming)
    named *= trust
    seed_weight = tuning.SEED * (each / 50) ** -tuning.SEED_FADE

    def self_train(
        answers: np.ndarray, barred: np.ndarray
    ) -> tuple[CorrectionRidge, SelfTrained, np.ndarray]:
        taught = _taught(answers, view, anchors, naming)
        shift = taught.score(view, anchors, len(ids)) if len(taught.rows) else None
        weights = np.where(answers.max(axis=1) > 0, tuning.TAUGHT_DOCUMENTS, 1)
        start = seeded + tuning.MENTION_FIRST * named + (0 if shift is None else shift)
        scores = Spreads().scaled("start", start)
        fixed = {"all": reduce(np.add, fixed_parts(seeded, named, shift, seed_weight).values())}
        for _ in range(tuning.ROUNDS):
            labels = _labels(scores, answers, barred)
            trained = SelfTrained.of(labels, weights, view, blended, seed.names)
            scores = trained.total(fixed | trained.parts(view, blended))
        return taught, trained, scores

    answers = _answers(taxonomy, ids, corrections)
    affirmed, barred = answers.max(axis=1) > 0, answers < 0
    added = (answers > 0) & np.array([[not correction.only] for correction in corrections])
    if added.any():
        # A tag that was added beside the model's own answer keeps to its share of the document.
        own_answer = self_train(answers * ~added, barred)[2].argmax(axis=1)
        barred |= added & ~added[np.arange(len(sample)), own_answer][:, None]
    taught, trained, scores = self_train(answers, barred)

    temperature = tuning.TEMPERATURE * max(float(scores.max(axis=1).mean()), 1) ** 0.25
    temperature *= max(tuning.SPARSE_TEMPERATURE, (each / (each + 1)) ** 0.125)
    doubt = np.where(affirmed, 0, 1 - softmax(scores / temperature).max(axis=1))
    policy = Policy.of(view, anchors, in_context, alone, affirmed)
    return (
        ids,
        anchors,
        seed,
        phrases,
        trust,
        taught,
        trained,
        seed_weight,
        temperature,
        policy,
        view.links,
        doubt,
    )


def _candidates(taxonomy: Taxonomy, corrections: Sequence[Correction]) -> list[str]:
    """Leaves, and whatever people have used. An "Other" at the top means nothing to learn from."""
    used = {id for correction in corrections for id in correction.about}
    leaves = [id for id in taxonomy.ids if not taxonomy.children[id]]
    meant = {id for id in leaves if taxonomy.parent[id] or not taxonomy.is_catch_all(id)}
    return [id for id in taxonomy.ids if id in meant or id in used] or leaves


def _shared_terms(profiles: Profiles, sample: Batch) -> tuple[Vocabulary, Sparse]:
    """Only terms in two or more texts can relate one to another. Also the profiles over those."""
    index, known = sample.index, profiles.vocabulary
    shared = {index.terms[term] for term in np.flatnonzero(index.holding > 1).tolist()}
    if profiles.outside:
        shared |= {known.terms[column] for column in np.unique(profiles.own.indices).tolist()}
    terms = sorted(shared)
    columns = np.array([known.column[term] for term in terms], int)
    return Vocabulary(terms, known.idf[columns], known.unseen), profiles.own[:, columns]


def _seed(
    names: np.ndarray, profiles: Sparse, view: Neighbourhoods, blended: np.ndarray, each: float
) -> Seed:
    names = unit(names - names.mean(axis=0))
    name_bias = tuning.NAME_BIAS * names @ blended.mean(axis=0)
    profile_bias = profiles @ view.words.mean(axis=0) / 2
    weight = tuning.PROFILE * each / (each + tuning.PROFILE_FADE)
    return Seed(names, name_bias, profiles, profile_bias, weight, Spreads())


def _trust_in_mentions(named: np.ndarray, seeded: np.ndarray, naming: float) -> np.ndarray:
    """Each name's weight: for its rarity, for how often authors here name their topic at all,
    and for how often the documents that use this name are about it by their meaning."""
    times = named.sum(axis=0)
    rarity = np.log((len(named) + 1) / (times + 1))
    habit = min(naming, 2) ** 3
    precision = ((softmax(2 * seeded) * named).sum(axis=0) + 1) / (times + 2)
    return (rarity * habit * np.sqrt(2 * precision)).astype(np.float32)


def _answers(taxonomy: Taxonomy, ids: list[str], corrections: Sequence[Correction]) -> np.ndarray:
    """Documents by candidates: shares of 1 where a person said yes, and -1 where they said no."""
    column = {id: i for i, id in enumerate(ids)}
    answers = np.zeros((len(corrections), len(ids)), np.float32)
    for row, correction in enumerate(corrections):
        if correction:
            refused = taxonomy.with_descendants(taxonomy.column.keys() & correction.not_about)
            about = [column[id] for id in correction.about if id in column]
            answers[row, [column[id] for id in refused if id in column]] = -1
            # An added tag leaves most of the document to whatever else it is about.
            answers[row, about] = (1 if correction.only else tuning.ADDED) / max(1, len(about))
    return answers


def _taught(
    answers: np.ndarray, view: Neighbourhoods, anchors: Sample, naming: float
) -> CorrectionRidge:
    rows = np.flatnonzero(answers.any(axis=1))[: tuning.TAUGHT_AT_MOST]
    columns = np.flatnonzero(answers[rows].any(axis=0))
    taught = CorrectionRidge(rows, columns, np.empty((0, 0)), np.empty(0))
    if len(rows):
        kernel, targets = taught.kernel(view, anchors), answers[np.ix_(rows, columns)]
        # Among more categories, the leader stands further out, so it takes more to pass it.
        reach = min(answers.shape[1], len(columns) + 8) ** 0.5
        # Where categories are large, a few odd corrections could send whole clusters elsewhere.
        reach *= tuning.TAUGHT * min(1, tuning.TAUGHT_FADE * answers.shape[1] / len(answers))
        # Where authors mostly name their topic, likeness to a corrected document says less.
        reach /= max(1, naming)
        targets = targets - targets.mean(axis=0) * len(columns) / answers.shape[1]
        weights = reach * np.linalg.solve(kernel[rows] + tuning.RIDGE * np.eye(len(rows)), targets)
        taught.weights = weights.astype(np.float32)
        # Corrections are no fair sample, so they do not say which category is common.
        taught.bias = tuning.TAUGHT_CENTRING * kernel.mean(axis=0) @ taught.weights
    return taught


def _labels(scores: np.ndarray, answers: np.ndarray, barred: np.ndarray) -> Sparse:
    labels = softmax(np.where(barred, -99, scores) / tuning.SHARPNESS)
    affirmed = answers.clip(0)
    labels = affirmed + (1 - affirmed.sum(axis=1, keepdims=True)) * labels
    return Sparse(labels * (labels > 0.02))
