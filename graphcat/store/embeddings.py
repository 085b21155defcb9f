"""Documents' vectors, keyed by their text and the model that made them."""

from collections.abc import Mapping, Sequence

import numpy as np

from graphcat.batches import batched
from graphcat.store import documents
from graphcat.store.database import Database, Transaction


def read(db: Database, embedder: str, hashes: Sequence[str]) -> dict[str, np.ndarray]:
    return {
        text_hash: np.array(vector, np.float32)
        for batch in batched(dict.fromkeys(hashes))
        for text_hash, vector in db.read("read_embeddings", embedder=embedder, hashes=batch)[0][
            "vectors"
        ]
    }


def write(
    db: Database, embedder: str, hashes: dict[str, str], vectors: Mapping[str, np.ndarray]
) -> None:
    """Takes the texts' hashes by document id, and their vectors by hash."""

    def work(tx: Transaction) -> None:
        rows = [(id, vectors[hashes[id]].tolist()) for id in documents.unchanged(tx, hashes)]
        tx.run("write_embeddings", embedder=embedder, rows=rows)

    db.transact(work, in_turn=False)
