"""Whole, varied sentences that show a category best."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from graphcat.corpus.vectors import unit
from graphcat.documents import Document
from graphcat.embedding.encoder import Encoder
from graphcat.text.cleaning import own_body
from graphcat.text.html import readable
from graphcat.text.sentences import sentences

OPENING = 20_000  # characters of a document that are quoted from
_SHORTEST, _LONGEST = 25, 400  # bytes
_OF_A_DOCUMENT = 6  # sentences, spread over it
_VARIETY = 0.3  # the weight of not repeating an earlier quote, against showing the category
_SAME = 0.93  # the cosine from which two sentences say the same


class Quote(TypedDict):
    id: str
    quote: str
    confidence: float  # of the document's tag


def quotable(document: Document) -> list[str]:
    """The author's own sentences, just as they stand in the text, less its markup."""
    written = " ".join(f"{readable(document.title)} {readable(document.text)}".split())
    own = sentences(own_body(document.title, document.text or document.title))
    own = own[:-1] if len(document.text) >= OPENING else own  # the last may be cut short
    found = [s for s in own if len(s.encode()) <= _LONGEST and s in written]
    found = [s for s in found if len(s.encode()) >= _SHORTEST] or found[:1]
    return found[:: len(found) // (_OF_A_DOCUMENT + 1) + 1]


def choose_quotes(
    documents: Sequence[tuple[Document, float]], about: Sequence[str], encoder: Encoder, limit: int
) -> list[Quote]:
    """By maximal marginal relevance, one from a document. `about` describes the category."""
    found = [Quote(id=d.id, quote=s, confidence=sure) for d, sure in documents for s in quotable(d)]
    if not found:
        return []
    vectors = encoder.passages([quote["quote"] for quote in found])
    # A typical sentence, drawn towards a name, as these documents are about other things too.
    topics = unit(unit(vectors.mean(axis=0)) + 2 * unit(encoder.names(about)))
    relevance = (vectors @ topics.T).max(axis=1) * np.sqrt([quote["confidence"] for quote in found])
    ids = np.array([quote["id"] for quote in found])
    repeated, is_open, chosen = np.zeros(len(found)), np.ones(len(found), bool), list[Quote]()
    while len(chosen) < limit and is_open.any():
        row = int(np.where(is_open, relevance - _VARIETY * repeated, -np.inf).argmax())
        chosen.append(found[row])
        repeated = np.maximum(repeated, vectors @ vectors[row])
        is_open &= (ids != ids[row]) & (repeated < _SAME)
    return chosen
