"""The strongest peer from names alone: a self-training recipe on the same model."""

import hashlib
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np

from graphcat import Progress
from graphcat.corpus.vectors import best_columns, softmax, unit
from graphcat.documents import Document
from graphcat.embedding.models import ENGLISH_MODEL, locate
from graphcat.files.file import one_line, tidy
from graphcat.methods.profiles import build_profiles
from graphcat.sources.indexed import IndexedSource
from graphcat.taxonomy import Category, Taxonomy


@cache
def _model():
    import onnxruntime  # after graphcat, which turns its telemetry off
    from tokenizers import Tokenizer, Truncation

    files = locate(ENGLISH_MODEL, Progress())
    tokenizer = Tokenizer.from_file(files.tokenizer)
    tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=128)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return tokenizer.compile(), onnxruntime.InferenceSession(str(files.network), options)


@cache
def _vector(text):
    tokenizer, session = _model()
    ids = np.array([tokenizer.encode(text).ids])
    given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
    return unit(session.run(None, given)[0][0].mean(axis=0))


def embed(texts):
    """The first 128 tokens of each text, as written."""
    _model()
    with ThreadPoolExecutor(3) as pool:
        return np.array(list(pool.map(_vector, texts)))


def kept(compute, texts):
    """Vectors are a pure function of the texts, so runs share them through the temporary folder."""
    key = hashlib.sha256("\0".join(texts).encode()).hexdigest()[:20]
    path = Path(tempfile.gettempdir(), f"graphcat-peer-{key}.npy")
    if not path.exists():
        np.save(path, compute(texts))
    return np.load(path)


def embed_documents(records):
    return kept(embed, [f"{r.get('title', '')}\n{r['text']}".strip() for r in records])


def taxonomy_of(task):
    parts = [(path, *path.rpartition(" > ")) for path in task.paths]
    return Taxonomy("task", [Category(p, name, (up,) if up else ()) for p, up, _, name in parts])


def collection_of(records):
    found = (Document(r["id"], one_line(r.get("title", "")), tidy(r["text"])) for r in records)
    return IndexedSource.of("the collection", "", "en", found)


def prototype(task, vectors, collection):
    """Centred name embeddings and search profiles, smoothed, then six rounds of self-training."""

    def z(scores):
        return (scores - scores.mean()) / (scores.std() + 1e-9)

    leaves, taxonomy = task.leaves, taxonomy_of(task)
    names = [path.split(" > ")[-1] for path in leaves]
    routes = [path.replace(" > ", ", ") for path in leaves]
    phrasings = [
        names,
        routes,
        [f"This text is about {n}." for n in names],
        [f"Topic: {r}" for r in routes],
    ]
    categories = unit(sum(map(embed, phrasings)))
    categories, dense = unit(categories - categories.mean(0)), unit(vectors - vectors.mean(0) / 2)
    profiles = build_profiles(taxonomy, collection, collection.index, 20, Progress())
    words = profiles.vocabulary.vectors(collection.index)
    flat = (words @ profiles.own[[taxonomy.column[path] for path in leaves]].T).toarray()
    seed = z(dense @ categories.T) + 0.3 * z(flat - flat.mean(0) / 2)

    similarity = dense @ dense.T + (words @ words.T).toarray()
    np.fill_diagonal(similarity, -9)
    near, smoothed = best_columns(similarity, min(10, len(dense) - 1)), seed
    for _ in range(3):
        smoothed = 0.4 * seed + 0.6 * smoothed[near].mean(axis=1)

    mention = np.zeros_like(seed)
    for column, name in enumerate(names):
        rows, times = collection.index.occurrences(collection.analyzer.terms(name))
        mention[rows, column] = np.log1p(times) * np.log(len(dense) / max(1, len(rows)))
    scores = z(smoothed)
    for _ in range(6):
        shares = softmax(scores / 0.3)
        centroids = (words.T @ shares).T / (shares.sum(0)[:, None] + 1e-9)
        lexical = words @ unit(centroids - words.mean(axis=0)).T
        size = np.log(shares.mean(0) * len(leaves) + 0.05)
        fitted = z(dense @ unit(shares.T @ dense).T) + 0.5 * z(lexical)
        scores = z(smoothed + fitted + 0.375 * mention + 0.4 * size)
    return [leaves[column] for column in scores.argmax(axis=1)]
