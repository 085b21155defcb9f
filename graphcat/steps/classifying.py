"""Learns, then stores tags."""

from collections import Counter
from dataclasses import dataclass, field

from graphcat.classifiers.sequence import Base
from graphcat.options import Options
from graphcat.progress import Progress
from graphcat.steps.collection import Collection
from graphcat.steps.keywording import extend_keywords
from graphcat.steps.learning import Learning
from graphcat.steps.scoring import Scorer
from graphcat.store import features, keywords, tags, taxonomies
from graphcat.store.database import Database, Transaction
from graphcat.store.lease import lease
from graphcat.store.models import classifier_slot
from graphcat.taxonomy import Taxonomy


@dataclass
class Classified:
    taxonomy: Taxonomy
    method: str
    documents: int
    scored: int  # in this run: none where nothing had changed
    untagged: int
    counts: dict[str, int]  # documents in or below each category, by id
    without_pages: list[str]  # paths of categories for which the search found nothing
    moves: Counter[tuple[str, str]] = field(default_factory=Counter)  # first tags, from and to
    bases: list[Base] = field(default_factory=list)


def classify(
    db: Database, name: str | None, options: Options, progress: Progress, *, new: bool
) -> Classified:
    with lease(db, "classify", progress):
        taxonomy = taxonomies.load(db, taxonomies.choose(db, name))
        collection, slot = Collection(db, progress), classifier_slot(db, taxonomy.name)
        if new and slot.about().get("taxonomy") != taxonomy.fingerprint:
            progress.note("Nothing is learnt for the taxonomy as it is now, so this is a full run.")
            new = False
        learning = None if new else Learning(collection, taxonomy, options)
        taxonomies.note(db, taxonomy.name, classifying=True)
        if learning:
            learning.run()
        elif options.keywords:
            extend_keywords(collection, options.send_document_words)
        about = slot.about()
        stale = [
            entry
            for entry in collection.entries
            if tags.last_scoring(entry, taxonomy.name)[0] != about["stamp"]
        ]
        moves = Counter[tuple[str, str]]()
        if stale:
            scorer = Scorer(db, taxonomy, progress, options.send_document_words)
            moves = scorer.tag(collection, stale, embed=new)
        db.transact(Transaction.reattach)
        keywords.sweep(db)
        taxonomies.note(db, taxonomy.name, classifying=None)
    counts, total = tags.rolled_up(db, taxonomy), len(collection.entries)
    left_out = taxonomy.with_descendants(about["excluded"])
    pages = features.pages(db, taxonomy.name)
    return Classified(
        taxonomy,
        about["method"],
        documents=total,
        scored=len(stale),
        untagged=total - counts[None],
        counts={id: counts[id] for id in taxonomy.ids},
        without_pages=[
            taxonomy.path[id]
            for id in taxonomy.ids
            if not (pages.get(id) or id in left_out or taxonomy.is_catch_all(id))
        ],
        moves=moves,
        bases=about["bases"],
    )
