"""Asks one question after another, of several people at once."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from graphcat.errors import InputError, NotFound, WouldLoseWork
from graphcat.evaluation.estimates import FEWEST, wilson
from graphcat.store import taxonomies
from graphcat.store.database import Database
from graphcat.store.marker import marker_of
from graphcat.workspace.checking import checked_sample, least_sure, passed_over, unanswered_sample
from graphcat.workspace.claims import Claims
from graphcat.workspace.learning import model_slot
from graphcat.workspace.lessons import Lessons
from graphcat.workspace.questions import Question, likeliest, question
from graphcat.workspace.recall import Recall
from graphcat.workspace.taggers import Taggers

# "mixed" mostly asks what would teach most, and "skipped" first asks what was skipped.
Kind = Literal["mixed", "random", "skipped"]

# How many chosen questions come between two random ones, before and once there is an estimate.
_BETWEEN_EARLY, _BETWEEN_LATER = 1, 3


@dataclass
class Turn:
    question: Question | None  # None if no document is left, or until there is a model
    needs_classify: bool = False
    skipped: int = 0  # unanswered documents that were skipped
    elsewhere: int = 0  # and those that other windows have


@dataclass
class Accuracy:
    value: float
    low: float
    high: float


@dataclass
class Standing:
    documents: int
    answers: int
    can_measure: bool  # a random sample cannot measure the method 'sequence'
    random_answers: int = 0
    needed: int = FEWEST  # further random answers, before there is an accuracy
    accuracy: Accuracy | None = None  # of the guess, with its 95% interval
    unanswered: int = 0  # documents that belong in the sample, and were passed over


class _View:
    """One taxonomy, as the store has it now."""

    def __init__(self, db: Database, name: str | None, recall: Recall, taggers: Taggers) -> None:
        self.db, self._recall, self._taggers = db, recall, taggers
        self._marker, self._stored = marker_of(db), taxonomies.choose(db, name)
        self.name, self.taxonomy = self._stored.name, recall.taxonomy_of(db, self._stored)
        self.listing = recall.listing(db, self._marker)
        self.answers = recall.answers(db, self.name, self._marker)
        self.can_measure = self._stored.options.method != "sequence"

    @cached_property
    def is_learnt(self) -> bool:
        run = self._stored.run
        is_current = bool(run and run.taxonomy == self._stored.fingerprint)
        return is_current and bool(self.listing.hashes and model_slot(self.db, self.name).note())

    @cached_property
    def lessons(self) -> Lessons | None:
        """None where the model would have to send a document's words to a source."""
        stored = self._stored
        if stored.options.counts_to_tag:
            return None
        model = stored.models.get("classifier"), stored.fingerprint, stored.options
        return self._recall.keep(
            ("lessons", self.name),
            (self.db, self._marker.gc_documents, self._marker.gc_asked, model),
            lambda: Lessons(self._taggers.get(self.db, self.name), self.listing),
        )

    def least_sure(self) -> list[str]:
        stored = self._stored
        return self._recall.keep(
            ("least sure", self.name),
            (self.db, self._marker.gc_documents, stored.run, stored.classifying),
            lambda: least_sure(self.db, self.name, self.listing),
        )

    @property
    def sampled(self) -> frozenset[str]:
        return self.answers.drawn.intersection(self.answers.corrections)

    def passed_over(self) -> int:
        return passed_over(self.listing.in_random_order, self.sampled, self.answers.corrections)

    def unanswered(self, ids: Iterable[str]) -> list[str]:
        return [
            id for id in ids if id in self.listing.hashes and id not in self.answers.corrections
        ]


class Queue:
    def __init__(self, recall: Recall, taggers: Taggers) -> None:
        self._recall, self._taggers = recall, taggers
        self._claims: dict[str, Claims] = {}
        self._lock = threading.Lock()

    def next(
        self,
        db: Database,
        name: str | None,
        window: str,
        kind: Kind,
        skip: str | None,
        wanted: str | None,
    ) -> Turn:
        # The view is read in turn too, or it might lack the answer that ended another's claim.
        with self._lock:
            view = _View(db, name, self._recall, self._taggers)
            claims = self._claims.setdefault(view.name, Claims())
            if skip and skip in view.listing.hashes:
                claims.skipped[skip] = claims.asked
                claims.release(window)
            if not view.is_learnt:
                claims.release(window)
                return Turn(None, needs_classify=bool(view.listing.hashes))
            if kind == "random" and not view.can_measure:
                raise InputError("A random sample cannot measure the method 'sequence'.")
            if wanted and wanted not in view.listing.hashes:
                raise NotFound(f"No document has the id '{wanted}'.")
            held = claims.of(window)
            stays = kind != "skipped" and held and view.unanswered([held])
            id = wanted or (held if stays else self._choose(view, claims, window, kind))
            if id is None:
                claims.release(window)
            elif claims.take(window, id):
                claims.skipped.pop(id, None)
                claims.asked += id != held
            else:
                raise WouldLoseWork("Another window has this document now.")
            skipped, elsewhere = claims.skipped, claims.of_others(window)
            turn = Turn(None, False, len(view.unanswered(skipped)), len(view.unanswered(elsewhere)))
        if id is not None:
            turn.question = self._question(view, id)
        return turn

    def _choose(self, view: _View, claims: Claims, window: str, kind: Kind) -> str | None:
        taken = claims.of_others(window)
        if kind == "skipped":
            if view.passed_over() and (id := self._draw(view, claims, taken, kind)):
                return id
            if free := [id for id in view.unanswered(claims.skipped) if id not in taken]:
                return free[0]
        has_enough = len(view.sampled) >= FEWEST
        is_due = claims.since_random >= (_BETWEEN_LATER if has_enough else _BETWEEN_EARLY)
        if (is_due or kind == "random") and (id := self._draw(view, claims, taken, kind)):
            return id
        if kind != "random" and (id := self._most_useful(view, taken | claims.skipped.keys())):
            claims.since_random += 1
            return id
        return self._draw(view, claims, taken, kind)

    def _draw(self, view: _View, claims: Claims, taken: set[str], kind: Kind) -> str | None:
        """The first of the fair order that is free, even if it was skipped a while ago."""
        for id in unanswered_sample(view.listing, view.answers) if view.can_measure else ():
            if id not in taken and (kind == "skipped" or not claims.is_resting(id)):
                if id not in view.answers.drawn:
                    self._recall.draw(view.db, view.name, [id])
                claims.since_random = 0
                return id
        return None

    def _most_useful(self, view: _View, closed: set[str]) -> str | None:
        answers, hashes = view.answers, view.listing.hashes
        closed_texts = {hashes.get(id) for id in closed}

        def is_open(id: str) -> bool:
            is_free = answers.leave_open(id) if view.can_measure else id not in answers.corrections
            return is_free and hashes[id] not in closed_texts

        chosen = view.lessons and view.lessons.worth_asking(answers, is_open)
        return chosen or next(filter(is_open, view.least_sure()), None)

    def _question(self, view: _View, id: str) -> Question | None:
        text_hash, chances = view.listing.hashes[id], None
        if lessons := view.lessons:
            chances = likeliest(
                lessons.prompt(view.answers).tagger, lessons.collection, id, text_hash
            )
        is_random = view.can_measure and id in self._recall.answers(view.db, view.name).drawn
        return question(view.db, view.taxonomy, id, text_hash, chances, is_random=is_random)

    def warm(self, db: Database, name: str) -> None:
        view = _View(db, name, self._recall, self._taggers)
        if view.is_learnt and view.listing.in_random_order and view.lessons:
            view.lessons.worth_asking(view.answers, view.answers.leave_open)

    def hold(self, name: str, window: str, id: str | None) -> bool:
        """Takes or renews a window's claim, or with no id ends it. Says whether it has it."""
        with self._lock:
            claims = self._claims.setdefault(name, Claims())
            if id is None:
                claims.release(window)
            return id is not None and claims.take(window, id)

    def standing(self, db: Database, name: str | None) -> Standing:
        view = _View(db, name, self._recall, self._taggers)
        answers, hashes = view.answers, view.listing.hashes
        answered = view.sampled
        found = Standing(len(hashes), len(answers.corrections), view.can_measure, len(answered))
        found.needed = max(0, FEWEST - len(answered))
        if not view.can_measure:
            return found
        found.unanswered = view.passed_over()
        if not found.needed and view.is_learnt and (lessons := view.lessons):
            tagger = lessons.exact(answers).tagger
            entries = tagger.entries(answered, hashes)
            if sample := checked_sample(tagger, lessons.collection, entries, answers.corrections):
                found.accuracy = Accuracy(*wilson(sum(c.is_right for c in sample), len(sample)))
        return found
