"""Learns, then stores tags."""

import shlex
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from graphcat.digests import digest
from graphcat.embedding.models import model_name
from graphcat.evaluation.estimates import Estimate
from graphcat.methods.chen_lin import Base
from graphcat.options import REMEMBERED, GivenOptions, Options
from graphcat.overlap import meanwhile, step
from graphcat.progress import Progress
from graphcat.store import (
    documents,
    features,
    keywords,
    model_answers,
    tally,
    taxonomies,
    vectors,
)
from graphcat.store.database import Database
from graphcat.store.documents import Entry
from graphcat.store.lease import lease
from graphcat.store.marks import last_scoring
from graphcat.taxonomy import Taxonomy
from graphcat.workspace.checking import measure
from graphcat.workspace.collection import Collection, Entries
from graphcat.workspace.keywords import extend_keywords, refresh_category_keywords
from graphcat.workspace.learning import Learning, model_slot
from graphcat.workspace.sources import storable
from graphcat.workspace.taggers import Taggers

if TYPE_CHECKING:
    from graphcat.workspace.asking import Asked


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
    topics_hardly_fit: bool = False
    estimate: Estimate | None = None  # until there is one, the counts are unchecked
    asked: "Asked | None" = None  # by a `run` with a language model


def classify(
    collection: Collection,
    taggers: Taggers,
    name: str | None,
    given: GivenOptions,
    *,
    new: bool,
    reset: bool,
    refresh_source: bool,
    as_before: bool = False,
) -> Classified:
    """`given` holds the options that the user stated now."""
    db, progress = collection.db, collection.progress
    with lease(db, "classify", progress), ExitStack() as storing:
        stored = taxonomies.choose(db, name)
        name, taxonomy = stored.name, taxonomies.load(db, stored.name)
        slot = model_slot(db, name)
        options = (Options() if reset else stored.options).next_run(given, new=new or as_before)
        kept, run, send = _storable(options, taxonomy), stored.run, options.send_document_words
        if not as_before:
            _tell_remembered(kept, given, taxonomy, progress)
        if new and not (run and run.taxonomy == taxonomy.fingerprint and slot.note()):
            progress.note("Nothing is learnt for the taxonomy as it is now, so this is a full run.")
            new = False
        elif new and (refresh_source or _differ(kept, stored.options)):
            progress.note("These are not the options of the stored model, so this is a full run.")
            new = False
        learning = None if new else Learning(collection, taxonomy, options, refresh_source)
        taxonomies.note(db, name, classifying=True)
        if learning:
            tagger = learning.run(storing)
            answers = model_answers.fingerprint(db, name, learning.corrections)
            run = run_of(learning.stamp, taxonomy.fingerprint, answers, options)
            taxonomies.remember(db, name, kept, run)
            if tagger:
                taggers.keep(db, taxonomy, tagger, send)
            taggers.teach(collection, name, learning.corrections, send)
        assert run
        arrivals = _arrivals(db, name, run) if new else None
        if new and options.keywords:
            extend_keywords(collection, send, arrivals)
        stale = stale_entries(collection, name, run) if arrivals is None else arrivals
        moves = Counter[tuple[str, str]]()
        if stale:
            tagging = taggers.get(db, name, send)
            if (encoder := tagging.tagger.encoder_) and not new:
                storing.enter_context(meanwhile(step(encoder.load)))  # for category keywords
            moves = tagging.store_tags(collection, stale, are_embedded=not new)
        storing.close()
        is_due = learning or not stored.keywords
        with meanwhile(step(refresh_category_keywords, db, name, progress) if is_due else ()):
            keywords.tidy(db)
            tally.keep(db, taxonomy, run.stamp, total := documents.count(db))
            counts, pages = tally.rolled_up(db, taxonomy), features.pages(db, name)
            found = measure(collection, taxonomy, lambda: taggers.get(db, name, send))
        if options.method == "adaptive":
            vectors.build_index(db)
        taxonomies.note(db, name, classifying=None)
    left_out, note = taxonomy.with_descendants(kept.exclude), slot.note()
    bases = note.bases if note else []
    return Classified(
        taxonomy,
        options.method,
        documents=total,
        scored=len(stale),
        untagged=total - counts[None],
        counts={id: counts[id] for id in taxonomy.ids},
        without_pages=[
            taxonomy.path[id]
            for id in taxonomy.ids
            if not (pages.get(id) or id in left_out or taxonomy.matching.is_catch_all(id))
        ],
        moves=moves,
        bases=[b | {"category": taxonomy.shown_as(b["category"])} for b in bases],
        topics_hardly_fit=bool(note and note.topics_hardly_fit),
        estimate=found,
    )


def run_of(model: str, taxonomy: str, answers: str, options: Options) -> taxonomies.Run:
    """Takes the model's stamp, and the fingerprints of the taxonomy and the answers."""
    stamp = digest(model, answers, options.alpha, options.top, options.min_confidence)
    return taxonomies.Run(stamp, taxonomy, answers)


def stale_entries(collection: Collection, name: str, run: taxonomies.Run) -> Entries:
    return collection.where(lambda entry: last_scoring(entry, name)[0] != run.stamp)


def _arrivals(db: Database, name: str, run: taxonomies.Run) -> list[Entry] | None:
    """The documents that wait for this run, if they can be found without listing the others."""
    kept = tally.kept(db.read, name)
    if not kept or kept.stamp != run.stamp:
        return None
    found = documents.never_scored(db, tally.LARGE)
    return found if kept.scored + len(found) == documents.count(db) else None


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
    options: Options, given: GivenOptions, taxonomy: Taxonomy, progress: Progress
) -> None:
    unstated = {name: getattr(options, name) for name in REMEMBERED if name not in given}
    unstated["exclude"] = [taxonomy.path[id] for id in unstated.get("exclude", ())]
    if flags := Options(**unstated).as_flags(remembered=True):
        progress.note(f"Using {shlex.join(flags)}, as before. Forget that with --reset.")
