"""Keeps a Tagger taught with the latest answers, in memory."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from graphcat.errors import GraphcatError
from graphcat.methods.adaptive.answers import MOST_ANSWERS
from graphcat.methods.adaptive.classifier import Adaptive
from graphcat.methods.adaptive.memoised import Memoised
from graphcat.progress import Progress
from graphcat.store import model_answers
from graphcat.workspace.checking import known_to, most_teaching
from graphcat.workspace.collection import Collection
from graphcat.workspace.recall import Answers, Listing
from graphcat.workspace.taggers import StoredTagger

# Texts times (texts + categories). Past this, teaching takes too long to wait for, and one answer
# more changes little. So it goes on behind the questions, which come from the lesson before.
QUICK_CELLS = 1_500_000
_CHOSEN_AHEAD = 10  # questions that such a lesson has ready


@dataclass(frozen=True)
class Lesson:
    answers: Answers
    tagger: StoredTagger
    chosen: list[str] = field(default_factory=list)


def for_teaching_again(stored: StoredTagger) -> StoredTagger:
    """An untaught copy that keeps what it reads, and shows no progress."""
    untaught, method = stored.untaught, stored.tagger.model_.method
    if isinstance(method, Adaptive):
        untaught = untaught.with_method(Memoised.of(method))
    return replace(stored, untaught=untaught, tagger=untaught, progress=Progress())


class Lessons:
    """For one stored model and one state of the documents."""

    def __init__(self, stored: StoredTagger, listing: Listing) -> None:
        self._untaught = for_teaching_again(stored)
        self.collection = Collection(stored.db, self._untaught.progress)
        self._listing, self._known = listing, known_to(self._untaught, listing)
        self._by_models = len(model_answers.read(stored.db, stored.taxonomy.name))
        self._latest: Lesson | None = None
        self._teaching = threading.Lock()

    def exact(self, answers: Answers) -> Lesson:
        with self._teaching:
            if not self._latest or self._latest.answers.corrections != answers.corrections:
                self._latest = self._taught(answers)
            return self._latest

    def prompt(self, answers: Answers) -> Lesson:
        """The exact lesson, or the one before if that would take long."""
        latest = self._latest
        if not latest or self._is_quick(answers):
            return self.exact(answers)
        if latest.answers.corrections != answers.corrections and not self._teaching.locked():
            threading.Thread(target=self._teach_meanwhile, args=[answers], daemon=True).start()
        return latest

    def worth_asking(self, answers: Answers, is_open: Callable[[str], bool]) -> str | None:
        lesson = self.prompt(answers)
        if not any(map(is_open, lesson.chosen)):
            limit = 1 if self._is_quick(answers) else _CHOSEN_AHEAD
            lesson.chosen[:] = most_teaching(lesson.tagger, self._known, is_open, limit)
        return next(filter(is_open, lesson.chosen), None)

    def _teach_meanwhile(self, answers: Answers) -> None:
        with suppress(GraphcatError):  # the next request meets the same fault, and reports it
            self.exact(answers)

    def _taught(self, answers: Answers) -> Lesson:
        untaught, corrections = self._untaught, answers.corrections
        taught = untaught.taught(self.collection, corrections, self._listing.hashes)
        tagger = replace(untaught, tagger=taught)
        if self._is_quick(answers):
            return Lesson(answers, tagger)
        ahead = most_teaching(tagger, self._known, answers.leave_open, _CHOSEN_AHEAD)
        return Lesson(answers, tagger, ahead)

    def _is_quick(self, answers: Answers) -> bool:
        method = self._untaught.tagger.model_.method
        if not isinstance(method, Adaptive):
            return True
        texts = min(len(answers.corrections) + self._by_models, MOST_ANSWERS) + len(
            method.footholds
        )
        return texts * (texts + len(method.ids)) <= QUICK_CELLS
