"""Lets one command at a time do each kind of job, across machines."""

import json
import os
import secrets
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from graphcat.errors import ServerError
from graphcat.progress import Progress
from graphcat.store.database import Database, Transaction
from graphcat.store.processes import process_space

SECONDS = 30  # how long a killed holder on another machine blocks the rest
LEARNING = "learner"  # classifying, or changing taxonomies
INGESTING = "ingester"  # adding, changing or removing documents


def holder(db: Database, job: str = LEARNING) -> str | None:
    """Who holds the lease now, in words."""
    return next((_living(row["holder"]) for row in db.read("lease", job=job)), None)


def _living(stored: str | None) -> str | None:
    if stored is None:
        return None
    command, host, pid, _, *space = json.loads(stored)
    if space == [process_space()]:
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return None
        except psutil.NoSuchProcess:
            return None
    return f"`{command}` (process {pid} on {host})"


@contextmanager
def lease(db: Database, command: str, progress: Progress, job: str = LEARNING) -> Iterator[None]:
    token = secrets.token_hex(4)
    me = json.dumps([command, socket.gethostname(), os.getpid(), token, process_space()])

    def take(tx: Transaction) -> str | None:
        current = tx.run("lease", job=job)[0]["holder"]
        other = None if current == me else _living(current)
        if other is None:
            tx.run("set_lease", job=job, holder=me, millis=SECONDS * 1000)
        return other

    def release(tx: Transaction) -> None:
        if tx.run("lease", job=job)[0]["last"] == me:
            tx.run("set_lease", job=job, holder=None, millis=0)

    def renew() -> None:
        while not done.wait(SECONDS / 5):
            with suppress(ServerError):  # the command meets the same fault, and reports it
                if db.transact(take):
                    db.barred = "Another command took over while this one was paused. Run again."
                    return

    if other := db.transact(take):
        progress.note(f"Waiting for {other}.")
        while db.transact(take):
            time.sleep(1)
    done = threading.Event()
    heartbeat = threading.Thread(target=renew, daemon=True)
    heartbeat.start()
    try:
        yield
    finally:
        done.set()
        heartbeat.join()
        db.barred = None
        with suppress(ServerError):  # then it runs out by itself
            db.transact(release)
