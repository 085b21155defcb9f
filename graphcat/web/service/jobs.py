"""Long work, one job at a time.

Each job has a process of its own. So it cannot hold up requests by holding the interpreter, and
its memory goes back to the system when it ends.
"""

import multiprocessing
import os
import secrets
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, Literal

from graphcat.errors import GraphcatError, NotFound
from graphcat.progress import Advance, Progress
from graphcat.web.service.problems import status_of
from graphcat.workspace import Workspace

# A module's function, or a `partial` of one, as it is pickled. It returns what JSON can hold.
Work = Callable[[Workspace], Any]
Opener = Callable[..., Workspace]  # takes `progress`

_KEPT = 50  # jobs that have ended
_NOTES = 200  # of one job


@dataclass
class Step:
    label: str
    done: int
    total: int | None


@dataclass
class Job:
    id: str
    name: str
    state: Literal["waiting", "running", "done", "failed"] = "waiting"
    steps: list[Step] = field(default_factory=list)  # those that are running now
    notes: list[str] = field(default_factory=list)
    result: Any = None
    error: str | None = None
    status: int | None = None  # what the error would have been answered with


class Jobs:
    def __init__(self, opener: Opener) -> None:
        self._opener, self._queue = opener, ThreadPoolExecutor(1)
        self._jobs: dict[str, Job] = {}
        self._process: BaseProcess | None = None
        self._lock = threading.Lock()

    def start(self, name: str, work: Work, afterwards: Callable[[], None] = lambda: None) -> Job:
        """`afterwards` runs in this process, however the job ends, before it counts as ended."""
        job = Job(secrets.token_hex(6), name)
        with self._lock:
            ended = [old.id for old in self._jobs.values() if old.state in ("done", "failed")]
            for id in ended[:-_KEPT]:
                del self._jobs[id]
            self._jobs[job.id] = job
        self._queue.submit(self._run, job, work, afterwards)
        return job

    def all(self) -> list[Job]:
        with self._lock:
            return list(self._jobs.values())

    def __getitem__(self, id: str) -> Job:
        if job := self._jobs.get(id):
            return job
        raise NotFound(f"There is no job '{id}'. Only the last {_KEPT} are kept.")

    def close(self) -> None:
        """Every command may be cut short, and goes on when it is run again."""
        self._queue.shutdown(wait=False, cancel_futures=True)
        if process := self._process:
            process.kill()
        self._queue.shutdown()

    def _run(self, job: Job, work: Work, afterwards: Callable[[], None]) -> None:
        job.state = "running"
        job.error, job.status = "The job stopped unexpectedly. What was stored is safe.", 500
        try:
            self._follow(job, work)
            afterwards()
        finally:
            job.steps, job.state = [], "failed" if job.error else "done"

    def _follow(self, job: Job, work: Work) -> None:
        context = multiprocessing.get_context("spawn")
        news, sending = context.Pipe(duplex=False)
        process = context.Process(target=_work, args=(self._opener, work, sending))
        with news, sending:
            process.start()
            self._process = process
            sending.close()
            with suppress(EOFError):
                while True:
                    vars(job).update(news.recv())
        process.join()


class _SentProgress(Progress):
    def __init__(self, news: Connection) -> None:
        self._news, self._lock = news, threading.Lock()  # steps run side by side
        self._notes: list[str] = []
        self._steps: dict[int, Step] = {}

    def send(self, **changes: Any) -> None:
        with self._lock:
            self._news.send({"steps": list(self._steps.values())} | changes)

    def note(self, message: str) -> None:
        self._notes = [*self._notes[1 - _NOTES :], message]
        self.send(notes=self._notes)

    @contextmanager
    def step(self, label: str, total: int | None = None) -> Iterator[Advance]:
        step = Step(label, 0, total)

        def advance(done: int) -> None:
            step.done += done
            if done > 1 or step.done % 20 == 0:
                self.send()

        self._steps[id(step)] = step
        self.send()
        try:
            yield advance
        finally:
            del self._steps[id(step)]
            self.send()


def _work(opener: Opener, work: Work, news: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the service takes Ctrl-C, and ends the job
    threading.Thread(target=_end_with_the_service, daemon=True).start()
    progress = _SentProgress(news)
    try:
        with opener(progress=progress) as workspace:
            progress.send(result=work(workspace), error=None, status=None)
    except GraphcatError as error:
        progress.send(error=str(error), status=status_of(error))


def _end_with_the_service() -> None:
    if service := multiprocessing.parent_process():
        service.join()
        os._exit(1)
