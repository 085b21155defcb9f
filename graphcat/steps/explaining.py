"""Why a document has its tags, or none, from the calculation that gave them."""

from dataclasses import dataclass, field

import numpy as np

from graphcat.classifiers.base import Evidence
from graphcat.corrections import Correction
from graphcat.progress import Progress
from graphcat.steps.scoring import Scorer
from graphcat.store import documents, features, tags, taxonomies
from graphcat.store.database import Database
from graphcat.taxonomy import Taxonomy
from graphcat.text.cleaning import own_text
from graphcat.text.passages import passages
from graphcat.text.words import Analyzer

Scored = tuple[str, float]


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
    similar: list[tuple[str, str, str, float]]  # id, title, first tag, similarity
    pages: list[str] = field(default_factory=list)  # what the guess's profile was learnt from


def explain(
    db: Database, taxonomy: Taxonomy, id: str, progress: Progress, send_document_words: bool
) -> Explanation:
    documents.require(db, [id])
    scorer = Scorer(db, taxonomy, progress, send_document_words)
    (document,), (result,) = documents.by_id(db, [id]), tags.results(db, taxonomy.name, [id])
    correction = tags.corrections(db, taxonomy.name).get(id, Correction())
    batch = scorer.unstored([document], correction)
    (decision,) = scorer.classifier.decide(batch, scorer.active)
    guess = decision.guess
    evidence = scorer.classifier.evidence(batch, scorer.active, guess)
    route: list[str] = []
    while step := taxonomy.parent[route[0]] if route else guess:
        route.insert(0, step)
    rivals = {
        taxonomy.path[id]: score
        for id, score in evidence.scores.items()
        if id not in route and not scorer.active.children[id]
    }
    spell = batch.index.spelling if scorer.method != "sequence" else str
    return Explanation(
        id,
        result.caption,
        scorer.method,
        [(taxonomy.path[tag.id], tag.confidence, tag.method) for tag in result.tags],
        taxonomy.path[guess] if guess else None,
        _reasons(db, result, correction, decision.reason, taxonomy),
        [(taxonomy[id].name, evidence.scores[id]) for id in route if id in evidence.scores],
        _best(rivals, 4),
        [(spell(term), weight) for term, weight in _best(evidence.words, 8)],
        evidence.parts,
        _passage(own_text(document.title, document.text), evidence, scorer) if guess else "",
        _similar(db, taxonomy, evidence),
        features.pages(db, taxonomy.name).get(guess or "", []),
    )


def _best(scores: dict[str, float], limit: int) -> list[Scored]:
    return sorted(((k, v) for k, v in scores.items() if v > 0), key=lambda pair: -pair[1])[:limit]


def _reasons(
    db: Database, result: tags.Result, correction: Correction, reason: str, taxonomy: Taxonomy
) -> list[str]:
    reasons = [f"A person tagged it {taxonomy.path[id]}." for id in correction.about]
    reasons += [f"A person ruled out {taxonomy.path[id]}." for id in correction.not_about]
    if not result.scored and not correction:
        command = taxonomies.classify_command(db, taxonomy.name, "--new")
        reasons.append(f"It is not scored yet: run `{command}`. This is a preview.")
    return reasons + [reason] * (bool(reason) and not correction.only)


def _passage(text: str, evidence: Evidence, scorer: Scorer) -> str:
    chosen = passages(text)
    if scorer.embeddings and evidence.direction is not None:
        return chosen[
            int(np.argmax(scorer.embeddings.embedder.passages(chosen) @ evidence.direction))
        ]
    terms = Analyzer(scorer.language).terms
    return max(
        chosen, key=lambda passage: sum(evidence.words.get(t, 0) for t in set(terms(passage)))
    )


def _similar(
    db: Database, taxonomy: Taxonomy, evidence: Evidence
) -> list[tuple[str, str, str, float]]:
    nearest = dict(_best(evidence.neighbours, 5))
    rows = db.read("documents_by_hash", hashes=list(nearest))
    similarity = {id: nearest[key] for key, id in {r["hash"]: r["id"] for r in rows[::-1]}.items()}
    return [
        (r.id, r.caption, taxonomy.path[r.tags[0].id] if r.tags else tags.NO_TAG, similarity[r.id])
        for r in tags.results(db, taxonomy.name, sorted(similarity, key=lambda id: -similarity[id]))
    ]
