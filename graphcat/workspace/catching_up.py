"""Brings what is stored up to date with the answers, without a new fit of the names."""

from dataclasses import dataclass

from graphcat.errors import InputError
from graphcat.progress import Progress
from graphcat.store import model_answers, tags, tally, taxonomies
from graphcat.store.database import Database, Transaction
from graphcat.store.lease import lease
from graphcat.workspace.checking import measure
from graphcat.workspace.collection import Collection
from graphcat.workspace.keywords import refresh_category_keywords
from graphcat.workspace.learning import model_slot
from graphcat.workspace.taggers import Taggers
from graphcat.workspace.tagging import run_of, stale_entries

_WRITTEN_AT_ONCE = 200  # documents; an answer that comes meanwhile waits for one such write


@dataclass
class Learnt:
    answers: int
    scored: int  # documents that were tagged again: none where nothing had changed


def model_stamp(db: Database, stored: taxonomies.Stored) -> str:
    """The stamp of the stored model. Refuses if answers cannot simply be laid over it."""
    run, note = stored.run, model_slot(db, stored.name).note()
    if not (run and note):
        cause = "Nothing is learnt yet"
    elif run.taxonomy != stored.fingerprint:
        cause = "The taxonomy has been edited"
    elif stored.options.method == "sequence":
        cause = "The method 'sequence' learns from answers only in a full run"
    elif run != run_of(note.stamp, run.taxonomy, run.corrections, stored.options):
        cause = "The last full run has not ended"
    else:
        return note.stamp
    raise InputError(f"{cause}. Classify '{stored.name}' to learn from its answers.")


def learn(db: Database, taggers: Taggers, name: str | None, progress: Progress) -> Learnt:
    with lease(db, "learn", progress):
        stored = taxonomies.choose(db, name)
        name, model = stored.name, model_stamp(db, stored)
        tagger = taggers.get(db, name)  # it refuses a taxonomy that was edited in Cypher
        collection, corrections = Collection(db, progress), tags.corrections(db, name)
        answers = model_answers.fingerprint(db, name, corrections)
        run = run_of(model, tagger.taxonomy.fingerprint, answers, stored.options)
        taxonomies.note(db, name, classifying=True)
        with progress.step("Learning from answers"):
            taggers.teach(collection, name, corrections, False)
        taxonomies.remember(db, name, stored.options, run)
        tagger, stale = taggers.get(db, name), stale_entries(collection, name, run)
        if stale:
            tagger.store_tags(collection, stale, _WRITTEN_AT_ONCE)
            db.transact(Transaction.reattach)
        refresh_category_keywords(db, name, progress)
        tally.keep(db, tagger.taxonomy, run.stamp, len(collection.entries))
        measure(collection, tagger.taxonomy, lambda: tagger)
        taxonomies.note(db, name, classifying=None)
    return Learnt(len(corrections), len(stale))
