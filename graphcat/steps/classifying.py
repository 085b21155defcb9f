"""Learns, then stores tags."""

import shlex
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from graphcat.classifiers.sequence import Base
from graphcat.options import REMEMBERED, Options
from graphcat.progress import Progress
from graphcat.steps.collection import Collection
from graphcat.steps.keywording import extend_keywords
from graphcat.steps.learning import Learning
from graphcat.steps.scoring import Scorer
from graphcat.steps.sourcing import storable
from graphcat.store import features, keywords, tags, taxonomies
from graphcat.store.database import Database, Transaction
from graphcat.store.lease import lease
from graphcat.store.models import classifier_slot
from graphcat.taxonomy import Taxonomy
from graphcat.text.models import model_name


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
    db: Database,
    name: str | None,
    given: dict[str, Any],
    progress: Progress,
    *,
    new: bool,
    reset: bool,
    refresh_source: bool,
) -> Classified:
    """`given` holds the options that the user stated now."""
    with lease(db, "classify", progress):
        taxonomy = taxonomies.load(db, taxonomies.choose(db, name))
        collection, slot = Collection(db, progress), classifier_slot(db, taxonomy.name)
        last = taxonomies.remembered(db, taxonomy.name)
        options = (Options() if reset else last).next_run(given, new=new)
        kept = _storable(options, taxonomy)
        _tell_remembered(kept, given, taxonomy, progress)
        if new and slot.about().get("taxonomy") != taxonomy.fingerprint:
            progress.note("Nothing is learnt for the taxonomy as it is now, so this is a full run.")
            new = False
        elif new and (refresh_source or _differ(kept, last)):
            progress.note("These are not the options of the stored model, so this is a full run.")
            new = False
        learning = None if new else Learning(collection, taxonomy, options, refresh_source)
        taxonomies.note(db, taxonomy.name, classifying=True)
        if learning:
            learning.run()
            taxonomies.remember(db, taxonomy.name, kept)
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
            counting = learning.counts if learning else None
            scorer = Scorer(db, taxonomy, progress, options.send_document_words, counting)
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


def _storable(options: Options, taxonomy: Taxonomy) -> Options:
    """The same options, in a form that means the same from any folder."""
    return replace(
        options,
        model=options.model and model_name(options.model),
        source=options.source and storable(options.source),
        exclude=sorted(set(map(taxonomy.find, options.exclude))),
        examples=options.examples and str(Path(options.examples).resolve()),
    )


def _differ(options: Options, last: Options) -> bool:
    """Leaving out the keywords for once changes no tag."""
    same = replace(options, keywords=options.keywords or last.keywords)
    return same.as_json() != last.as_json()


def _tell_remembered(
    options: Options, given: dict[str, Any], taxonomy: Taxonomy, progress: Progress
) -> None:
    unstated = {name: getattr(options, name) for name in REMEMBERED if name not in given}
    unstated["exclude"] = [taxonomy.path[id] for id in unstated.get("exclude", ())]
    if flags := Options(**unstated).as_flags(remembered=True):
        progress.note(f"Using {shlex.join(flags)}, as before. Forget that with --reset.")
