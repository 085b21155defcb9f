"""What a workspace has a language model do, from the first request to the stored tags."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from graphcat.errors import InputError, NotFound, SourceError
from graphcat.llm import LanguageModel, describing
from graphcat.llm.chat import Chat
from graphcat.llm.describing import Described
from graphcat.progress import Progress, counted, some
from graphcat.store import model_answers, taxonomies
from graphcat.store.database import Database
from graphcat.store.lease import lease
from graphcat.store.models import StoredReplies
from graphcat.taxonomy import Taxonomy, editing
from graphcat.workspace.answers import can_tag
from graphcat.workspace.asking import TRIAL, Asked, Asking
from graphcat.workspace.catching_up import learn
from graphcat.workspace.editing import Editor
from graphcat.workspace.taggers import Taggers
from graphcat.workspace.tagging import Classified


@dataclass
class Consulting:
    db: Database
    taggers: Taggers
    name: str  # the taxonomy's
    progress: Progress

    def ask(
        self,
        model: LanguageModel,
        limit: int,
        *,
        until: int | None = None,
        announce: bool = True,
        dry_run: bool = False,
    ) -> Asked:
        """The answers that came before a failure are learnt all the same."""
        try:
            with lease(self.db, "ask", self.progress):
                asking = Asking(
                    self.taggers.get(self.db, self.name), Chat(model, self.progress), limit
                )
                if announce:
                    asking.announce()
                if dry_run:
                    return asking.done
                asking.run(until)
        except SourceError:
            learn(self.db, self.taggers, self.name, self.progress)
            raise
        learn(self.db, self.taggers, self.name, self.progress)
        return asking.done

    def improve(
        self,
        model: LanguageModel,
        limit: int,
        first: Classified,
        classify: Callable[[], Classified],
    ) -> Classified:
        """Descriptions and answers. A model that fails its first questions describes nothing."""
        trial = self.ask(model, limit, until=TRIAL) if limit else None
        is_refused = trial and trial.judgement and trial.judgement.is_refused
        if not is_refused and self._describe(model).added:
            classify()
        asked = self.ask(model, limit, announce=False) if limit else None
        if trial and asked:
            asked = replace(
                asked,
                planned=trial.planned,
                before=trial.before,
                sent=trial.sent + asked.sent,
                failures=trial.failures + asked.failures,
            )
        last = classify()
        return replace(
            last,
            asked=asked,
            scored=last.documents if last.counts != first.counts else first.scored,
        )

    def _describe(self, model: LanguageModel) -> Described:
        """Adds descriptions to the stored taxonomy. A file's own take their place later."""
        chat, old = Chat(model, self.progress), taxonomies.load(self.db, self.name)
        done = describing.describe(chat, old, StoredReplies(self.db))

        def filled(now: Taxonomy) -> editing.Edited:
            return editing.fill_in(now, done.taxonomy)

        if done.added:
            Editor(self.db, lambda: self.taggers, self.progress, self.name).apply(filled)
            described = counted(len(done.added), "category")
            self.progress.note(f"Described {described}. `graphcat taxonomy show` has the examples.")
        return done

    def drop(self, model: str) -> int:
        with lease(self.db, "ask --drop", self.progress):
            answers = model_answers.read(self.db, self.name)
            if not (dropped := [answer for answer in answers if answer.model == model]):
                others = some(sorted({answer.model for answer in answers})) or "none"
                raise NotFound(f"No model named '{model}' has answered. Those that have: {others}.")
            model_answers.remove(self.db, self.name, dropped)
        if can_tag(taxonomies.choose(self.db, self.name)):
            with suppress(InputError):  # only a full run can do it, as `status` then says
                learn(self.db, self.taggers, self.name, self.progress)
        return len(dropped)
