"""Documents' vectors, keyed by their text and the model that made them."""

from collections.abc import Mapping, Sequence

import numpy as np

from graphcat.batches import batched
from graphcat.store.database import Database


def read(db: Database, embedder: str, hashes: Sequence[str]) -> dict[str, np.ndarray]:
    return {
        row["hash"]: np.array(row["embedding"], np.float32)
        for batch in batched(dict.fromkeys(hashes))
        for row in db.read("read_embeddings", embedder=embedder, hashes=batch)
    }


def write(db: Database, embedder: str, vectors: Mapping[str, np.ndarray]) -> None:
    rows = [{"hash": key, "embedding": vector.tolist()} for key, vector in vectors.items()]
    db.write("write_embeddings", embedder=embedder, rows=rows)
