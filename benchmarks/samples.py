"""The default method on parts of a set, in memory, so that a hundred tasks take minutes."""

from functools import cache

import numpy as np
import peers

from graphcat import Progress
from graphcat.classifiers.adaptive.learning import learn, sample_rows
from graphcat.classifiers.base import Batch
from graphcat.classifiers.profiles import build_profiles
from graphcat.corrections import Correction
from graphcat.options import Options
from graphcat.text.cleaning import own_text
from graphcat.text.embedding import Embedder
from graphcat.text.models import ENGLISH_MODEL


@cache
def _embedder():
    return Embedder(ENGLISH_MODEL, "en", Progress())


@cache
def _name(text):
    return _embedder().names([text])[0]


def _names(texts):
    return np.array(list(map(_name, texts)))


def embed_documents(records):
    return _embedder().documents([own_text(r.get("title", ""), r["text"]) for r in records])


def learnt(task, vectors, collection, source=None, corrected=()):
    """The model and each document's guess, from the same calls that `classify` makes."""
    taxonomy, index, hashes = peers.taxonomy_of(task), collection.index, collection.hashes
    profiles = build_profiles(taxonomy, source or collection, index, Options().pages, Progress())
    corrections = [Correction()] * len(hashes)
    for row in corrected:
        corrections[row] = Correction(tuple(task.gold[row]), only=True)
    rows = sample_rows(hashes, corrections, len(taxonomy))
    sample = Batch(index.select(rows), [hashes[row] for row in rows], vectors[rows], [], [])
    taught = [corrections[row] for row in rows]
    model = learn(taxonomy, sample, taught, profiles, _names, collection.analyzer, Options())
    batch = Batch(index, hashes, vectors, [], [set()] * len(hashes))
    return model, [decision.guess for decision in model.decide(batch, taxonomy)]


def adaptive(*inputs, **more):
    return learnt(*inputs, **more)[1]
