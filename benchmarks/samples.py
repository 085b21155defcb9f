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


def embed_documents(records):
    return _embedder().documents([own_text(r.get("title", ""), r["text"]) for r in records])


def adaptive(task, vectors, collection, source=None):
    """Each document's guess, from the same calls that `classify` makes."""
    taxonomy, index, hashes = peers.taxonomy_of(task), collection.index, collection.hashes
    profiles = build_profiles(taxonomy, source or collection, index, Options().pages, Progress())
    none = [Correction()] * len(hashes)
    rows = sample_rows(hashes, none, len(taxonomy))
    sample = Batch(index.select(rows), [hashes[row] for row in rows], vectors[rows], [], [])
    names, analyzer = _embedder().names, collection.analyzer
    model = learn(taxonomy, sample, none[: len(rows)], profiles, names, analyzer, Options())
    batch = Batch(index, hashes, np.asarray(vectors), [], [set()] * len(hashes))
    return [decision.guess for decision in model.decide(batch, taxonomy)]
