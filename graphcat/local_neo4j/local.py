"""A workspace's own Neo4j: on loopback, on free ports, with a random password."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from graphcat.errors import ServerError
from graphcat.files.workspace_folder import IGNORE_ALL, is_vacant, is_workspace
from graphcat.local_neo4j import settings
from graphcat.local_neo4j.jars import fetch_jars
from graphcat.local_neo4j.renaming import rename
from graphcat.local_neo4j.scratch import Scratch
from graphcat.local_neo4j.state import PINNED, RUNNING, STOP, USED, State
from graphcat.progress import Progress

START_SECONDS = 600  # long enough to recover a large store after a kill
FREE_BYTES = 50_000_000
# From these sizes on, Java's optimising compiler saves more time than it takes.
LARGE_INPUT_BYTES, LARGE_STORE_BYTES = 30_000_000, 400_000_000


@dataclass(frozen=True)
class Address:
    uri: str
    browser: str
    password: str


class LocalServer:
    def __init__(self, workspace: Path, progress: Progress) -> None:
        self.workspace = workspace.resolve()
        self.home = self.workspace / "neo4j"
        self.scratch = Scratch(self.home)
        self.progress = progress
        self.inputs: Sequence[str | Path] = ()  # the paths that are about to be ingested

    @property
    def exists(self) -> bool:
        """Whether the workspace was made. Someone's own `neo4j` folder is refused."""
        if not (self.home.exists() or self.home.is_symlink()):
            return False
        if not is_workspace(self.workspace):
            raise self._refusal()
        return True

    def create(self) -> None:
        # In this order, a workspace that another command has just made is not refused.
        vacant = is_vacant(self.workspace)
        if self.exists:
            return
        if not vacant:
            raise self._refusal()
        self.workspace.mkdir(parents=True, exist_ok=True, mode=0o700)
        self.workspace.chmod(0o700)
        # The file is not emptied first, as another command may be reading it.
        (self.workspace / ".gitignore").touch()
        with (self.workspace / ".gitignore").open("r+") as file:
            file.write(IGNORE_ALL)
        self.home.mkdir(exist_ok=True)

    @contextmanager
    def lock(self, *, wait: bool = True) -> Iterator[None]:
        """Held while starting, stopping, dumping, restoring or purging. It can be taken again."""
        lock = FileLock(self.home / "start.lock", is_singleton=True)
        with lock.acquire(blocking=wait):
            if lock.lock_counter == 1:
                self.tidy()
            yield

    def tidy(self) -> None:
        """Clear up after a dump, restore or purge, whole or killed. The lock must be held."""
        if self.scratch.folder.exists():
            self.stop()  # if it runs, it is read-only
        self.scratch.clear()

    def address(self) -> Address | None:
        """Where the server is, if it runs and is open to commands."""
        if not self.exists:
            return None
        if self.scratch.leftovers():
            with suppress(Timeout), self.lock(wait=False):
                pass  # taking the lock tidies
        return None if self.scratch.folder.exists() else self._listening()

    def is_serving(self, reached: State | None) -> bool:
        """Whether that very server still runs, and is not stopping. It is quick to ask.

        Every dump, restore and purge stops the server first.
        """
        return bool(reached and reached == self._own_state()) and not (self.home / STOP).exists()

    def start(self, *, pinned: bool = False, read_only: bool = False) -> Address:
        self.create()
        with self.lock():
            if (self.home / STOP).exists():
                self.stop()
            (self.home / USED).touch()
            address = self._listening() or self._launch(read_only)
            if pinned:
                (self.home / PINNED).touch()
            return address

    def stop(self) -> bool:
        """Stop the server cleanly, and say whether it ran."""
        if not self.exists:
            return False
        with self.lock():
            state = self._own_state()
            if state and (process := state.process()):
                (self.home / STOP).touch()
                with suppress(psutil.NoSuchProcess):
                    if sys.platform != "win32":
                        process.terminate()  # also works where the supervisor was killed
                if not _has_ended(state, 130):
                    raise ServerError(f"Neo4j (process {state.pid}) does not stop. End it by hand.")
            with FileLock(self.home / RUNNING):
                (self.home / STOP).unlink(missing_ok=True)
            return state is not None

    def kill(self) -> None:
        if state := self._own_state():
            _kill(state)

    def prepare(self) -> Path:
        """Set the password before the first start. Returns the jars' folder."""
        jars = fetch_jars(self.progress)
        (self.home / "conf").mkdir(exist_ok=True)
        (self.home / "conf" / "neo4j.conf").touch()
        if not (self.home / "password").exists():
            password = secrets.token_hex(12)
            settings.admin(jars, self.home, "dbms", "set-initial-password", password)
            partial = self.home / "password.part"
            partial.touch(0o600)
            partial.write_text(password)
            rename(partial, self.home / "password")
        return jars

    def prepare_like(self, other: "LocalServer") -> None:
        """Take a stopped server's users and password, and none of its graph."""
        graph = shutil.ignore_patterns("neo4j", "cleared")
        (self.home / "conf").mkdir()
        (self.home / "conf" / "neo4j.conf").touch()
        shutil.copy(other.home / "password", self.home)
        shutil.copytree(other.home / "data", self.home / "data", ignore=graph)

    def _refusal(self) -> ServerError:
        return ServerError(
            f"{self.workspace} holds other files, and is not a workspace. "
            "Give --home a new or empty folder."
        )

    def _listening(self) -> Address | None:
        state = self._own_state()
        if not state or len(state.ports(psutil.CONN_LISTEN)) < 2:
            return None
        password = (self.home / "password").read_text()
        return Address(f"bolt://127.0.0.1:{state.bolt}", f"http://127.0.0.1:{state.http}", password)

    def _own_state(self) -> State | None:
        state = State.read(self.home)
        return state if state and state.home == str(self.home) and state.process() else None

    def _launch(self, read_only: bool) -> Address:
        jars = self.prepare()
        previous = State.read(self.home)
        # A moved workspace's server may still run. A copied one's belongs to the original.
        if previous and State.read(Path(previous.home)) != previous:
            _kill(previous)
        # The same ports as before keep an open Browser tab and saved addresses working.
        wanted = (previous.bolt, previous.http) if previous else (0, 0)
        with self.progress.step("Starting Neo4j"):
            for _ in range(3):
                ports = _free_ports(wanted)
                supervisor = None if self._own_state() else self._spawn(jars, ports, read_only)
                if address := self._await(supervisor):
                    return address
                wanted = (0, 0)  # most likely another program took a port meanwhile
        raise ServerError(f"Neo4j did not start. See {self.home / 'console.log'}.")

    def _spawn(
        self, jars: Path, ports: tuple[int, int], read_only: bool
    ) -> subprocess.Popen[bytes]:
        if shutil.disk_usage(self.home).free < FREE_BYTES:
            raise ServerError(f"The disk that holds {self.workspace} is full. Free some space.")
        (self.home / PINNED).unlink(missing_ok=True)
        configuration = settings.configuration(*ports, read_only=read_only)
        (self.home / "conf" / "neo4j.conf").write_text(configuration)
        (self.home / "import").mkdir(exist_ok=True)
        settings.write_hosts(self.home)
        command = [sys.executable, "-m", "graphcat.local_neo4j.supervisor", str(self.home)]
        server = settings.server_command(jars, self.home, optimising=self._has_much_to_do())
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NO_WINDOW
        with (self.home / "console.log").open("wb") as log:
            return subprocess.Popen(
                [*command, *map(str, ports), *server],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=jars,  # not the workspace, which Windows could then not move
                start_new_session=True,
                creationflags=flags,
            )

    def _has_much_to_do(self) -> bool:
        stored = _bytes_of(self.home.glob("data/databases/neo4j/*"))
        return _bytes_of(self.inputs) >= LARGE_INPUT_BYTES or stored >= LARGE_STORE_BYTES

    def _await(self, supervisor: subprocess.Popen[bytes] | None) -> Address | None:
        deadline = time.monotonic() + START_SECONDS
        while self._own_state() or (supervisor and supervisor.poll() is None):
            if address := self._listening():
                return address
            if time.monotonic() > deadline:
                raise ServerError(f"Neo4j is slow to start. See {self.home / 'console.log'}.")
            time.sleep(0.15)
        return None


def _bytes_of(paths: Iterable[str | Path]) -> int:
    return sum(os.path.getsize(path) for path in paths if os.path.isfile(path))


def _kill(state: State) -> None:
    if process := state.process():
        with suppress(psutil.NoSuchProcess):
            process.kill()
        _has_ended(state, 10)


def _has_ended(state: State, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while state.process() and time.monotonic() < deadline:
        time.sleep(0.05)
    return not state.process()


def _free_ports(wanted: tuple[int, int]) -> tuple[int, int]:
    with socket.socket() as bolt, socket.socket() as http:
        for probe, port in zip((bolt, http), wanted, strict=True):
            if sys.platform == "linux":  # elsewhere this lets a port that is in use be bound
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                probe.bind(("127.0.0.1", 0))
        return bolt.getsockname()[1], http.getsockname()[1]
