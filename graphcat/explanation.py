"""Why a document has its tags, or none, from the calculation that gave them."""

from dataclasses import dataclass, field

import numpy as np

from graphcat.decision import Decision
from graphcat.documents import Document
from graphcat.embedding.encoder import Encoder
from graphcat.methods.base import Evidence
from graphcat.model import Model
from graphcat.text.cleaning import own_text
from graphcat.text.sentences import sentences
from graphcat.text.words import Analyzer

Scored = tuple[str, float]
_PASSAGE_CHARACTERS = 250  # a passage ends with the first sentence that takes it past this
_PASSAGES = 40  # that are compared, spread over the text


@dataclass
class Explanation:
    id: str
    title: str
    method: str
    tags: list[tuple[str, float, str]]  # path, confidence, method
    guess: str | None
    reasons: list[str]
    path: list[Scored]  # from the top down to the guess
    runners_up: list[Scored]
    words: list[Scored]
    parts: dict[str, float]  # what each kind of evidence adds to the lead over the runner-up
    passage: str
    # Only a workspace has these three: stored documents, as id, title, first tag and similarity;
    # the pages that the guess's profile was learnt from; and who decided.
    similar: list[tuple[str, str, str, float]] = field(default_factory=list)
    pages: list[str] = field(default_factory=list)
    decided_by: str | None = None


def explanation_of(
    document: Document,
    decision: Decision,
    evidence: Evidence,
    model: Model,
    encoder: Encoder | None,
) -> Explanation:
    taxonomy, guess = model.taxonomy, decision.guess
    route: list[str] = []
    while step := taxonomy.parent[route[0]] if route else guess:
        route.insert(0, step)
    rivals = {
        taxonomy.path[id]: score
        for id, score in evidence.scores.items()
        if id not in route and not taxonomy.children[id]
    }
    text = own_text(document.title, document.text)
    return Explanation(
        document.id,
        document.title,
        model.method_name,
        [
            (taxonomy.path[id], round(sure, 4), decision.method(model.method_name))
            for id, sure in decision.tags.items()
        ],
        taxonomy.path[guess] if guess else None,
        [decision.reason] if decision.reason else [],
        [(taxonomy[id].name, evidence.scores[id]) for id in route if id in evidence.scores],
        highest(rivals, 4),
        highest(evidence.words, 8),
        evidence.parts,
        _best_passage(text, evidence, model.language, encoder) if guess else "",
    )


def highest(scores: dict[str, float], limit: int) -> list[Scored]:
    return sorted(((k, v) for k, v in scores.items() if v > 0), key=lambda pair: -pair[1])[:limit]


def _best_passage(text: str, evidence: Evidence, language: str, encoder: Encoder | None) -> str:
    if len(text) <= _PASSAGE_CHARACTERS:
        return " ".join(text.split())
    passages = [""]
    for sentence in sentences(text):
        if len(passages[-1]) >= _PASSAGE_CHARACTERS:
            passages.append("")
        passages[-1] = f"{passages[-1]} {sentence[: 4 * _PASSAGE_CHARACTERS]}".strip()
    passages = passages[:: len(passages) // _PASSAGES + 1]
    if encoder and evidence.direction is not None:
        return passages[int(np.argmax(encoder.passages(passages) @ evidence.direction))]
    terms = Analyzer(language).terms
    weights = {term: weight for word, weight in evidence.words.items() for term in terms(word)}
    return max(passages, key=lambda passage: sum(weights.get(t, 0) for t in set(terms(passage))))
