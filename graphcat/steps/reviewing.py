"""Lists the documents whose answers would teach the most."""

from collections.abc import Sequence
from typing import Any

from graphcat.classifiers.adaptive.classifier import Adaptive
from graphcat.progress import Progress
from graphcat.steps.scoring import Scorer
from graphcat.steps.selecting import selected
from graphcat.store import documents, tags
from graphcat.store.database import Database
from graphcat.taxonomy import Taxonomy


def review(
    db: Database, taxonomy: Taxonomy, limit: int, where: Sequence[str], progress: Progress
) -> list[dict[str, Any]]:
    scorer, corrected = Scorer(db, taxonomy, progress), tags.corrections(db, taxonomy.name)
    confidence = {
        result.id: result.tags[0].confidence if result.tags else 0.0
        for result in selected(db, taxonomy.name, where)
        if result.id not in corrected
    }
    ids = sorted(confidence, key=lambda id: (confidence[id], id))
    if scorer.method == "adaptive" and isinstance(model := scorer.classifier, Adaptive):
        by_hash = {e.hash: e.id for e in reversed(documents.entries(db)) if e.id in confidence}
        ids = [by_hash[text_hash] for text_hash in model.worth_asking(by_hash.keys(), limit)] + ids
    return [
        {
            "id": result.id,
            "title": result.title,
            "text": " ".join(result.opening.split()),
            "guess": taxonomy.path[result.guess] if result.guess else "",
            "tagged": "; ".join(taxonomy.path[tag.id] for tag in result.tags),
            "confidence": confidence[result.id] or None,
            "correct": "",
        }
        for result in tags.results(db, taxonomy.name, list(dict.fromkeys(ids))[:limit], 500)
    ]
