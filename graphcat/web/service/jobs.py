"""Long work, one job at a time.

Each job has a process of its own. So it cannot hold up requests by holding the interpreter, and
its memory goes back to the system when it ends.
"""

import hashlib
import multiprocessing
import os
import pickle
import secrets
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, Literal

import psutil
from starlette.exceptions import HTTPException

from graphcat.errors import NotFound
from graphcat.progress import Advance, Progress
from graphcat.web.service.advice import without_flags
from graphcat.web.service.problems import explained, for_clients
from graphcat.workspace import Workspace

# A module's function, or a `partial` of one, as it is pickled. It returns what JSON can hold.
Work = Callable[[Workspace], Any]
Opener = Callable[..., Workspace]  # takes `progress`
Afterwards = Callable[[], None]

_WAITING = 100
_KEPT = 200  # jobs that have ended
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

    @property
    def has_ended(self) -> bool:
        return self.state in ("done", "failed")


class Unfinished(Exception):
    """A job's failure, with a `result` that tells how far it had come."""

    def __init__(self, detail: str, status: int, result: Any) -> None:
        super().__init__(detail)
        self.status, self.result = status, result


class Jobs:
    def __init__(self, opener: Opener) -> None:
        self._opener, self._queue = opener, ThreadPoolExecutor(1)
        self._jobs: dict[str, Job] = {}
        self._last: tuple[Job, bytes, list[Afterwards]] | None = None
        self._process: BaseProcess | None = None
        self._lock, self._is_closed = threading.Lock(), False

    def start(self, name: str, work: Work, afterwards: Afterwards = lambda: None) -> Job:
        """`afterwards` runs in this process, however the job ends, before it counts as ended.

        If the last job in the queue is this same work, and has not begun, it serves for both.
        """
        mark = hashlib.sha256(pickle.dumps(work)).digest()
        with self._lock:
            if self._last and self._last[0].state == "waiting" and self._last[1] == mark:
                self._last[2].append(afterwards)
                return self._last[0]
            ended = [old.id for old in self._jobs.values() if old.has_ended]
            if len(self._jobs) - len(ended) <= _WAITING:
                for id in ended[:-_KEPT]:
                    del self._jobs[id]
                job = Job(secrets.token_hex(6), name)
                self._jobs[job.id], self._last = job, (job, mark, [afterwards])
                self._queue.submit(self._run, job, work, self._last[2])
                return job
        afterwards()
        raise HTTPException(429, f"{_WAITING} jobs are waiting. Try again when some have ended.")

    def all(self) -> list[Job]:
        with self._lock:
            return list(self._jobs.values())

    def __getitem__(self, id: str) -> Job:
        if job := self._jobs.get(id):
            return job
        raise NotFound(f"There is no job '{id}'. Only the last {_KEPT} are kept.")

    def close(self) -> None:
        """Every command may be cut short, and goes on when it is run again."""
        with self._lock:
            self._is_closed = True
            if self._process:
                self._process.kill()
        self._queue.shutdown()

    def _run(self, job: Job, work: Work, afterwards: list[Afterwards]) -> None:
        with self._lock:
            job.state = "running"
        outcome = {"error": "The job stopped unexpectedly. What was stored is safe.", "status": 500}
        for part in (lambda: outcome.update(self._follow(job, work)), *afterwards):
            try:
                part()
            except Exception as error:
                outcome["status"], outcome["error"] = explained(error)
        vars(job).update(outcome, steps=[], state="failed" if outcome["error"] else "done")

    def _follow(self, job: Job, work: Work) -> dict[str, Any]:
        """Gives how the job ended, if its process said."""
        context, outcome = multiprocessing.get_context("spawn"), dict[str, Any]()
        news, sending = context.Pipe(duplex=False)
        process = context.Process(target=_work, args=(self._opener, work, sending))
        with news, sending:
            if self._is_closed:
                return outcome
            _start_deaf(process)
            _lower_priority(process)
            with self._lock:
                self._process = process
                if self._is_closed:
                    process.kill()
            sending.close()
            with suppress(EOFError, OSError):
                while "error" not in (changes := news.recv()):
                    vars(job).update(changes)
                outcome = changes
        process.join()
        return outcome


def _start_deaf(process: BaseProcess) -> None:
    """The service takes Ctrl-C, and ends the job. A process inherits what its thread blocks."""
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # which unblocks it, the first time
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    process.start()


def _lower_priority(process: BaseProcess) -> None:
    """Only a little, as an answer waits while the job writes."""
    with suppress(psutil.Error):
        job = psutil.Process(process.pid)
        if sys.platform == "win32":
            job.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            job.nice(job.nice() + 3)


class _SentProgress(Progress):
    def __init__(self, news: Connection) -> None:
        self._news, self._lock = news, threading.Lock()  # steps run side by side
        self._notes: list[str] = []
        self._steps: dict[int, Step] = {}

    def send(self, **changes: Any) -> None:
        with self._lock:
            self._news.send({"steps": list(self._steps.values())} | changes)

    def note(self, message: str) -> None:
        if message := without_flags(message):
            self._notes = [*self._notes[1 - _NOTES :], for_clients(message)]
            self.send(notes=self._notes)

    @contextmanager
    def step(self, label: str, total: int | None = None) -> Iterator[Advance]:
        step = Step(for_clients(label), 0, total)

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
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows cannot block it
    sys.setswitchinterval(0.0005)  # as for a command
    threading.Thread(target=_end_with_the_service, daemon=True).start()
    progress = _SentProgress(news)
    try:
        with opener(progress=progress) as workspace:
            progress.send(result=work(workspace), error=None, status=None)
    except BrokenPipeError:
        pass  # the service has gone
    except Unfinished as error:
        progress.send(result=error.result, error=str(error), status=error.status)
    except Exception as error:
        status, detail = explained(error)
        progress.send(error=detail, status=status)


def _end_with_the_service() -> None:
    if service := multiprocessing.parent_process():
        service.join()
        os._exit(1)
