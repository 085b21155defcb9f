"""Starts the job that learns from answers, when asked or once they have paused."""

import threading
from contextlib import suppress
from dataclasses import asdict
from functools import partial

from graphcat.errors import GraphcatError
from graphcat.web.service.jobs import Job
from graphcat.web.service.state import Service
from graphcat.workspace import Workspace

# The job tags every document again, so a larger collection waits for a longer pause.
PAUSE_SECONDS = 10
DOCUMENTS_A_SECOND = 500


def _learn(workspace: Workspace, taxonomy: str) -> dict[str, int]:
    return asdict(workspace.learn(taxonomy))


class Learner:
    def __init__(self, service: Service) -> None:
        self._service, self._lock = service, threading.Lock()
        self._pauses: dict[str, threading.Event] = {}
        self._latest: dict[str, Job] = {}

    def note_answer(self, taxonomy: str) -> None:
        """This asks nothing of the store, so it cannot fail an answer that is stored."""
        with self._lock:
            self._cancel(taxonomy)
            self._pauses[taxonomy] = interrupted = threading.Event()
        threading.Thread(target=self._wait, args=(taxonomy, interrupted), daemon=True).start()

    def start(self, taxonomy: str) -> Job:
        """A job that has not begun will see every answer so far, so it needs no second one."""
        self._service.workspace.learn(taxonomy, dry_run=True)
        with self._lock:
            self._cancel(taxonomy)
            job = self._latest.get(taxonomy)
            if not job or job.state != "waiting":
                work = partial(_learn, taxonomy=taxonomy)
                job = self._service.jobs.start("Learning from answers", work)
                self._latest[taxonomy] = job
            return job

    def close(self) -> None:
        with self._lock:
            for taxonomy in list(self._pauses):
                self._cancel(taxonomy)

    def _wait(self, taxonomy: str, interrupted: threading.Event) -> None:
        if interrupted.wait(PAUSE_SECONDS):
            return
        with suppress(GraphcatError):  # the outline goes on saying that the tags are behind
            documents = self._service.workspace.outline().documents
            if not interrupted.wait(documents / DOCUMENTS_A_SECOND):
                self.start(taxonomy)

    def _cancel(self, taxonomy: str) -> None:
        if pause := self._pauses.pop(taxonomy, None):
            pause.set()
