"""Workers of a Dask cluster. They are sent all that they need, and only send results back."""

import hashlib
import logging
import pickle
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from functools import cache, cached_property
from itertools import chain, count
from pathlib import Path
from typing import Any

from graphcat.batches import batched
from graphcat.cores import usable_cores
from graphcat.errors import ClusterError, InputError
from graphcat.extras import has_extra, needs_extra
from graphcat.overlap import ahead
from graphcat.progress import Progress
from graphcat.workers import Found, Given, Note, Workers

LOCAL = "local"
PATIENCE = 60  # seconds without any worker
_CONNECTING = 10  # seconds
_WAITING = 2  # batches for each of the workers' threads
_PIECE = 100  # items of a list that is split
_OTHER_VERSION = "Install this very version of graphcat on every worker."
_SETTINGS = {
    "distributed.admin.large-graph-warning-threshold": "10GB",  # a model is sent, once
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
    "distributed.worker.daemon": True,
}


class Cluster(Workers):
    """It connects, or starts its local workers, when it is first needed."""

    are_remote = True

    def __init__(self, address: str, progress: Progress) -> None:
        if not has_extra("cluster"):
            raise InputError(f"--cluster {needs_extra('cluster')}")
        self._address, self._progress = address, progress
        self._lock, self._open, self._turns = threading.Lock(), ExitStack(), count()
        self._client: Any = None

    def check(self) -> None:
        if self._address != LOCAL:
            self._connected()

    def map(
        self, work: Callable[[Given], Found], batches: Iterable[tuple[Note, Given]]
    ) -> Iterator[tuple[Note, Found]]:
        shared, running = None, deque[tuple[Note, Any]]()
        for note, given in ahead(batches):
            client = self._connected()
            with self._explained():
                # A task, unlike scattered data, is run again if the worker that held it dies.
                shared = shared or client.submit(
                    _Work, pickle.dumps(work), _source_hash(), pure=False
                )
                threads = self._threads(client)
                worker = threads[next(self._turns) % len(threads)]
                placed = {"workers": [worker], "allow_other_workers": True, "pure": False}
                running.append((note, client.submit(_do, shared, pickle.dumps(given), **placed)))
            while len(running) > _WAITING * len(threads):
                yield self._result(*running.popleft())
        while running:
            yield self._result(*running.popleft())

    def each(self, work: Callable[[list[Given]], list[Found]], items: list[Given]) -> list[Found]:
        pieces = ((None, piece) for piece in batched(items, _PIECE))
        return list(chain.from_iterable(found for _, found in self.map(work, pieces)))

    def close(self) -> None:
        with self._lock:
            self._client = None
            self._open.close()

    def _result(self, note: Note, future: Any) -> tuple[Note, Any]:
        with self._explained():
            while True:
                try:
                    return note, pickle.loads(future.result(timeout=5))
                except TimeoutError:
                    self._threads(future.client)

    def _threads(self, client: Any) -> list[str]:
        """A worker's address for each of its threads. Waits a while if there is none."""
        deadline = time.monotonic() + PATIENCE
        while not (found := client.nthreads()):
            if time.monotonic() > deadline:
                raise ClusterError(f"The cluster at {self._address} has no workers. Start some.")
            time.sleep(0.2)
        return [worker for worker in sorted(found) for _ in range(found[worker])]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError

        again = "What was stored is safe; run again."
        try:
            yield
        except KilledWorker as error:
            cause = "Every worker that took one batch died, perhaps for lack of memory."
            raise ClusterError(f"{cause} {again}") from error
        except (OSError, CancelledError, ClosedClientError) as error:
            raise ClusterError(
                f"The cluster at {self._address} failed: {error}. {again}"
            ) from error

    def _connected(self) -> Any:
        with self._lock:
            if self._client is None:
                with self._progress.step("Reaching the workers"), ExitStack() as stack:
                    self._client = self._connect(stack)
                    self._open = stack.pop_all()
            return self._client

    def _connect(self, stack: ExitStack) -> Any:
        import dask
        from distributed import Client

        stack.enter_context(dask.config.set(_SETTINGS))
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        where = _local_cluster(stack) if self._address == LOCAL else self._address
        try:
            client = stack.enter_context(Client(where, timeout=_CONNECTING, set_as_default=False))
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise ClusterError(
                f"Cannot reach a Dask scheduler at {self._address}. Give --cluster an address "
                "such as tcp://HOST:8786, or local."
            ) from error
        self._threads(client)
        try:
            is_same = set(client.run(_source_hash).values()) == {_source_hash()}
        except Exception:  # a worker without graphcat fails in one of many ways
            is_same = False
        if not is_same:
            raise ClusterError(_OTHER_VERSION)
        return client


def _local_cluster(stack: ExitStack) -> Any:
    """Whoever can reach a scheduler can run code on it, so even this one asks for a certificate."""
    import dask
    from distributed import LocalCluster

    folder = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
    stack.enter_context(dask.config.set({"temporary-directory": folder}))
    cluster = LocalCluster(
        n_workers=usable_cores(),
        threads_per_worker=1,
        host="127.0.0.1",
        security=True,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=logging.CRITICAL,
        local_directory=folder,
        memory_limit=0,
        env=dict.fromkeys(("TMPDIR", "TEMP"), folder),
    )
    return stack.enter_context(cluster)


@cache
def _source_hash() -> str:
    """Other code could give other tags, whatever its version number says."""
    found = hashlib.sha256()
    for path in sorted(Path(__file__).parent.rglob("*.py"), key=Path.as_posix):
        if path.parent.name != "cypher":  # in a clone, that folder is beside the package
            found.update(path.read_text("utf-8").encode())
    return found.hexdigest()


class _Work:
    """Travels as bytes, and is opened once on each worker."""

    def __init__(self, pickled: bytes, source_hash: str) -> None:
        self.pickled, self.source_hash = pickled, source_hash

    def __reduce__(self) -> tuple[type, tuple[bytes, str]]:
        return _Work, (self.pickled, self.source_hash)

    @cached_property
    def opened(self) -> Callable[[Any], Any]:
        if self.source_hash != _source_hash():  # this worker has joined since all were checked
            raise ClusterError(_OTHER_VERSION)
        return pickle.loads(self.pickled)


def _do(work: _Work, given: bytes) -> bytes:
    """As bytes, a batch is not searched by Dask for tasks, and no text shows in its logs."""
    return pickle.dumps(work.opened(pickle.loads(given)))
