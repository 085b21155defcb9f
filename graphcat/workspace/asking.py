"""Has a language model answer the documents that would help most, in rounds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice

from graphcat.decision import Decision
from graphcat.errors import InputError, SourceError
from graphcat.llm import answering
from graphcat.llm.answering import Question
from graphcat.llm.chat import Chat, NoAnswer, Tally
from graphcat.methods.adaptive.classifier import Adaptive
from graphcat.methods.adaptive.judging import LEAST_RELIABILITY, Judgement
from graphcat.progress import Advance, counted
from graphcat.store import documents, model_answers, tags, tally
from graphcat.store.model_answers import Stored
from graphcat.workspace.checking import known_to, most_teaching
from graphcat.workspace.collection import Collection
from graphcat.workspace.lessons import for_teaching_again
from graphcat.workspace.recall import Answers, Listing, random_order
from graphcat.workspace.taggers import StoredTagger

TRIAL = 30  # replies, after which a model that is no better than luck is not asked again
_TESTS = 10  # documents whose tags are known, at most, and no more than a quarter of the limit
_MOST_TEACHING = 300  # answers that are chosen for what they teach; the rest are the least sure
_ROUND = 20  # documents at least; rounds grow, as each answer changes less
_CANDIDATES = 4  # of the least sure documents are scored again, for each one that is asked


@dataclass
class Asked:
    planned: int  # documents that were to be sent
    before: int  # those that the model had been sent already, which count towards the limit
    left: int  # distinct texts that it had not been sent
    sent: int = 0
    failures: Counter[str] = field(default_factory=Counter)  # replies that were no answer
    judgement: Judgement | None = None

    @property
    def is_hopeless(self) -> bool:
        found = self.judgement
        return bool(found and found.answers >= TRIAL and found.reliability < LEAST_RELIABILITY)


class Asking:
    """The caller holds the lease, and has the answers learnt afterwards."""

    def __init__(self, stored: StoredTagger, chat: Chat, limit: int) -> None:
        if not isinstance(stored.tagger.model_.method, Adaptive):
            raise InputError(
                "A language model's answers teach only the default method. Classify with that."
            )
        self._db, self._name, self._chat, self._limit = stored.db, stored.taxonomy.name, chat, limit
        self._tagger = for_teaching_again(stored)
        self._collection = Collection(self._db, self._tagger.progress)
        self._listing, self._people = (
            Listing(documents.hashes(self._db)),
            Answers.read(self._db, self._name),
        )
        self._confidence = tags.first_confidences(self._db, self._name)
        replies = [
            a for a in model_answers.read(self._db, self._name) if a.model == chat.model.name
        ]
        before, self._has_worked = {a.id for a in replies}, not all(a.failure for a in replies)
        self._closed = {self._listing.hashes.get(id) for id in before}  # texts that need no asking
        self._tally, self._unusable = Tally(chat.model), list[Stored]()
        left = len(set(self._listing.hashes.values()) - self._closed)
        self.done = Asked(max(0, min(limit - len(before), left)), len(before), left)
        self._learn()

    def announce(self) -> None:
        if self.done.planned and not self.done.is_hopeless:
            sizes = [q.tokens for _, q in self._questions(self._listing.in_random_order[:20])]
            size = round(self.done.planned * sum(sizes) / max(1, len(sizes)), -2)
            self._chat.progress.note(
                f"Sending the title and text of up to {counted(self.done.planned, 'document')} to "
                f"{self._chat.name}: roughly {size:,.0f} tokens."
            )

    def run(self, until: int | None = None) -> Asked:
        """Asks until the limit, or until the model has been sent that many documents in all."""
        done = self.done
        planned = done.planned if until is None else min(done.planned, until - done.before)
        with self._chat.progress.step(
            f"Asking {self._chat.model.name}", max(0, planned)
        ) as advance:
            while done.sent < planned and not done.is_hopeless:
                ids, are_tests = self._next(planned - done.sent)
                if not ids:
                    break
                self._ask(ids, are_tests, advance)
                self._learn()
        if not self._has_worked:  # else a few failures say more about the documents than the model
            with self._blaming_the_model():
                self._tally.check()
        done.failures = self._tally.failures
        return done

    def _learn(self) -> None:
        taught = self._tagger.taught(
            self._collection, self._people.corrections, self._listing.hashes
        )
        self._tagger = replace(self._tagger, tagger=taught)
        judged = (one for one in self._method.judged.models if one.model == self._chat.model.name)
        self.done.judgement = next(judged, None)

    @property
    def _method(self) -> Adaptive:
        method = self._tagger.tagger.model_.method
        assert isinstance(method, Adaptive)
        return method

    def _next(self, most: int) -> tuple[list[str], bool]:
        """The next round's documents, and whether they are tests."""
        asked = self.done.before + self.done.sent
        if (size := min(most, min(_TESTS, self._limit // 4) - asked)) > 0 and (
            ids := self._tests(size)
        ):
            return ids, True
        size, ids = min(most, max(_ROUND, asked // 4)), []
        if (teaching := min(_MOST_TEACHING, self._limit // 2) - asked) > 0:
            known = known_to(self._tagger, self._listing)
            ids = most_teaching(self._tagger, known, self._is_open, min(size, teaching))
        return ids or self._least_sure(size), False

    def _is_open(self, id: str) -> bool:
        return self._listing.hashes[id] not in self._closed and id not in self._people.corrections

    def _distinct(self, ids: Sequence[str], size: int) -> list[str]:
        """One document for each text that has not been sent."""
        first = dict[str, str]()
        for id in ids:
            if self._listing.hashes[id] not in self._closed:
                first.setdefault(self._listing.hashes[id], id)
        return list(islice(first.values(), size))

    def _tests(self, size: int) -> list[str]:
        """What people have answered, then the surest of each category in turn, largest first."""
        by_people = random_order(id for id, c in self._people.corrections.items() if c.only)
        surest = sorted(
            filter(self._is_open, self._confidence), key=lambda id: (-self._confidence[id], id)
        )
        surest = self._distinct(surest, min(500, max(50, len(self._listing.hashes) // 10)))
        decisions, seen, turn = self._decisions(surest), Counter[str | None](), {}
        sizes = tally.rolled_up(self._db, self._tagger.taxonomy)  # rare ones are more often wrong
        for id in filter(decisions.__contains__, surest):
            turn[id] = seen[decisions[id].guess], -sizes[decisions[id].guess]
            seen[decisions[id].guess] += 1
        return self._distinct([*by_people, *sorted(turn, key=turn.__getitem__)], size)

    def _least_sure(self, size: int) -> list[str]:
        """The random sample's documents meet the same bar, so that it stays like the rest."""
        sample = sorted(self._people.drawn.intersection(self._people.corrections))
        wanted = max(1000, _CANDIDATES * size)
        while True:
            others = sorted(
                filter(self._is_open, self._listing.hashes),
                key=lambda id: (self._confidence.get(id, 0), id),
            )
            decisions = self._decisions(
                [*self._distinct(others, wanted), *self._distinct(sample, len(sample))]
            )
            sure = {id: max(d.chances.values()) for id, d in decisions.items() if d.chances}
            unreadable = decisions.keys() - sure.keys()  # such as "N/A", which can have no tag
            self._closed.update(self._listing.hashes[id] for id in unreadable)
            self._confidence |= sure
            if sure or not unreadable:
                return self._distinct(sorted(sure, key=lambda id: (sure[id], id)), size)

    def _decisions(self, ids: Sequence[str]) -> dict[str, Decision]:
        tagger, method = self._tagger, self._method
        entries, taxonomy = tagger.entries(ids, self._listing.hashes), tagger.tagger.model_.taxonomy
        return {
            id: decision
            for found, batch in tagger.batches(self._collection, entries, refusing=False)
            for id, decision in zip(
                found, method.left_out(batch, taxonomy, tagger.tagger.limits), strict=True
            )
        }

    def _questions(self, ids: Sequence[str]) -> Iterator[tuple[str, Question]]:
        tagger, hashes = self._tagger, self._listing.hashes
        entries = tagger.entries(ids, hashes)
        for found, batch in tagger.batches(self._collection, entries, _ROUND, refusing=False):
            read = {
                d.id: d for d in documents.by_id(self._db, found) if d.text_hash == hashes[d.id]
            }
            for id, ranked in zip(found, self._method.ranked(batch), strict=True):
                if id in read:
                    yield id, answering.question(read[id], ranked, tagger.tagger.model_.taxonomy)

    def _ask(self, ids: Sequence[str], are_tests: bool, advance: Advance) -> None:
        taxonomy, hashes = self._tagger.taxonomy, self._listing.hashes
        self._closed.update(hashes[id] for id in ids)
        for id, question in self._questions(ids):
            self.done.sent += 1
            is_test = are_tests and id in self._people.corrections
            # This stands until the reply comes, so that the document counts even if we are killed.
            awaited = Stored(
                id, self._chat.model.name, (), is_test, "interrupted", len(taxonomy.matching)
            )
            model_answers.add(self._db, taxonomy, awaited, hashes[id])
            try:
                answer = awaited._replace(
                    about=answering.answer(self._chat, question), failure=None
                )
            except NoAnswer as error:
                answer = awaited._replace(failure=str(error))
            except SourceError:
                model_answers.remove(self._db, self._name, [awaited])
                raise
            model_answers.add(self._db, taxonomy, answer, hashes[id])
            self._unusable = [*self._unusable, answer] if answer.failure else []
            with self._blaming_the_model():
                self._tally.add(answer.failure)
            advance(1)

    @contextmanager
    def _blaming_the_model(self) -> Iterator[None]:
        """When the tally stops the asking, the last failures were not their documents' fault."""
        try:
            yield
        except SourceError:
            model_answers.remove(self._db, self._name, self._unusable)
            raise
