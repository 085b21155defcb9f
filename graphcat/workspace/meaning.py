"""Finds documents by what they mean, and lifts those that also hold the words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from typing_extensions import TypedDict

from graphcat.embedding.encoder import Encoder
from graphcat.errors import InputError
from graphcat.progress import Progress
from graphcat.records import TagRecord, record_of
from graphcat.store import tags, taxonomies, vectors
from graphcat.store.database import Database
from graphcat.store.marker import marker_of
from graphcat.store.searching import matching_ids
from graphcat.taxonomy import Taxonomy
from graphcat.text import searches
from graphcat.workspace import searching
from graphcat.workspace.collection import Collection
from graphcat.workspace.embeddings import Embeddings, encoder_for
from graphcat.workspace.recall import Recall

By = Literal["both", "meaning", "words"]
MOST = 1000  # results
_FEW = 3000  # documents, which are as quickly compared one by one as found through the index
_EXPLORED, _MOST_EXPLORED = 200, 5000  # of the index's nearest; with fewer it misses more
_BY_WORDS = 100  # of the documents with all the words, the best, at least
_LIFT, _RARE_LIFT = 0.05, 0.5  # of their cosine; the second falls with the root of their number
_OPENING = 300


class Hit(TypedDict):
    id: str
    title: str
    score: float  # the similarity, and more if it has all the words
    similarity: float | None  # the cosine, if it is embedded
    has_words: bool
    tags: list[TagRecord]
    text: str  # its opening


@dataclass
class Meaning:
    db: Database
    recall: Recall
    progress: Progress

    def _embedded(self) -> tuple[Encoder, int]:
        """The model that the documents were embedded with, and how many of them were not."""

        def read() -> tuple[Encoder, int]:
            counts = vectors.embedders(self.db)
            encoders = [encoder_for(self.db, name, self.progress) for name in [*stored, None]]
            encoder = max(encoders, key=lambda one: counts.get(one.identity, 0))
            return encoder, sum(counts.values()) - counts.get(encoder.identity, 0)

        marker, stored = marker_of(self.db), taxonomies.listed(self.db)
        models = [(one.options.model, one.models.get("classifier")) for one in stored.values()]
        revision = self.db, marker.gc_documents, marker.language, marker.detected, models
        return self.recall.keep("embedded", revision, read)

    def embed(self, text: str) -> list[float]:
        return list(self._embedded()[0].names([text])[0].tolist())

    def complete(self) -> None:
        """Embeds the documents that `classify` has not."""
        if self._embedded()[1]:
            collection = Collection(self.db, self.progress)
            _ = collection.language  # it chooses the model
            Embeddings(self.db, self._embedded()[0], self.progress).complete(collection.entries)
            self.recall.forget("embedded")
        vectors.build_index(self.db)

    def ranked(
        self, text: str, among: Sequence[str] | None, limit: int, by: By
    ) -> dict[str, tuple[float, float | None, bool]]:
        """The best documents' scores, similarities, and whether they have the words."""
        if not text.strip() or not 1 <= limit <= MOST:
            raise InputError(f"Give a text to search for, and a limit from 1 to {MOST:,}.")
        allowed = None if among is None else set(among)

        def only_allowed(ids: Sequence[str]) -> list[str]:
            return [id for id in ids if allowed is None or id in allowed]

        if by == "words":
            found = searching.search(self.db, text)
            worded = only_allowed(found.ids if found else ())
            return {
                id: (round(1 / rank, 4), None, True) for rank, id in enumerate(worded[:limit], 1)
            }
        encoder = self._embedded()[0]
        worded = only_allowed(self._with_words(text, encoder.language)) if by != "meaning" else []
        vector, best = encoder.names([text])[0].tolist(), worded[: max(limit, _BY_WORDS)]
        cosines = self._nearest(vector, encoder.identity, allowed, limit)
        if others := [id for id in best if id not in cosines]:
            cosines |= vectors.nearest_exactly(
                self.db, others, encoder.identity, vector, len(others)
            )
        lift, has_words = _LIFT + _RARE_LIFT / max(1, len(worded)) ** 0.5, set(worded)
        scores = {id: cosines.get(id, 0) + lift * (id in has_words) for id in (*cosines, *best)}
        order = sorted(scores, key=lambda id: (-round(scores[id], 5), id))[:limit]
        return {
            id: (
                round(scores[id], 4),
                round(cosines[id], 4) if id in cosines else None,
                id in has_words,
            )
            for id in order
        }

    def _with_words(self, text: str, language: str) -> Sequence[str]:
        """Beside the meaning, a word's other forms add nothing, so only `words` looks for them."""
        if len(text.split()) > searches.MOST_PARTS:
            return ()
        return matching_ids(self.db, searches.as_written(text, language))

    def _nearest(
        self, vector: list[float], embedder: str, allowed: set[str] | None, limit: int
    ) -> dict[str, float]:
        """Where the index finds too few that are allowed, each allowed document is compared."""
        if (allowed is None or len(allowed) > _FEW) and (index := vectors.ready_index(self.db)):
            least = max(_EXPLORED, 2 * limit)
            for explored in [least] if allowed is None else [2 * least, 6 * least, _MOST_EXPLORED]:
                found = vectors.nearest_by_index(self.db, index, embedder, vector, explored)
                found = {
                    id: cosine for id, cosine in found.items() if allowed is None or id in allowed
                }
                # The last of them are the likeliest to have passed over others.
                if len(found) >= 2 * limit:
                    return found
        return vectors.nearest_exactly(
            self.db, allowed if allowed is None else list(allowed), embedder, vector, limit
        )

    def hits(
        self, ranked: dict[str, tuple[float, float | None, bool]], taxonomy: Taxonomy
    ) -> list[Hit]:
        return [
            {
                "id": result.id,
                "title": result.title,
                "score": ranked[result.id][0],
                "similarity": ranked[result.id][1],
                "has_words": ranked[result.id][2],
                "tags": record_of(result, taxonomy)["tags"],
                "text": " ".join(result.opening.split()),
            }
            for result in tags.results(self.db, taxonomy.name, ranked, _OPENING)
        ]
