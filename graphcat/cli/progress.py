"""Progress on standard error: bars on a terminal, and a line now and then elsewhere."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from typing import Any

from graphcat.cli.terminal import safe, say
from graphcat.progress import Advance, Progress

_FIRST_LINE, _NEXT_LINES = 2.0, 10.0  # seconds


class TerminalProgress(Progress):
    def __init__(self) -> None:
        self._lock = threading.Lock()  # steps run side by side

    def note(self, message: str) -> None:
        say(message)

    def step(self, label: str, total: int | None = None) -> AbstractContextManager[Advance]:
        return self._bar(label, total) if sys.stderr.isatty() else self._lines(label, total)

    @cached_property
    def _bars(self) -> Any:
        from rich import progress
        from rich.console import Console

        return progress.Progress(
            progress.SpinnerColumn(),
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(24),
            progress.TextColumn("{task.fields[state]}"),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            refresh_per_second=4,
        )

    @contextmanager
    def _bar(self, label: str, total: int | None) -> Iterator[Advance]:
        pace = _Pace(total)
        with self._lock:
            task = self._bars.add_task(safe(label), total=total if total != 1 else None, state="")
            self._bars.start()
        try:
            yield lambda done: self._bars.update(task, advance=done, state=pace.after(done))
        finally:
            with self._lock:
                self._bars.remove_task(task)
                if not self._bars.tasks:
                    self._bars.stop()

    @contextmanager
    def _lines(self, label: str, total: int | None) -> Iterator[Advance]:
        pace, ended = _Pace(total), threading.Event()

        def tell() -> None:
            wait = _FIRST_LINE
            while not ended.wait(wait):
                say(f"{label}: {pace.after(0)}" if pace.done else f"{label}...")
                wait = _NEXT_LINES

        def advance(done: int) -> None:
            pace.done += done

        threading.Thread(target=tell, daemon=True).start()
        try:
            yield advance
        finally:
            ended.set()


class _Pace:
    def __init__(self, total: int | None) -> None:
        self.total, self.done, self.started = total, 0, time.monotonic()

    def after(self, done: int) -> str:
        self.done += done
        if not self.total or not self.done:
            return f"{self.done:,}"
        left = (time.monotonic() - self.started) * (self.total - self.done) / self.done
        return f"{self.done:,} of {self.total:,}, {left // 60:.0f}:{left % 60 // 1:02.0f} remaining"
