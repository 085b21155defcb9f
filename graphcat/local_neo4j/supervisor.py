"""The background process that runs Neo4j, and stops it when asked or when idle."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
from filelock import FileLock

from graphcat.local_neo4j import class_archive
from graphcat.local_neo4j.state import PINNED, RUNNING, STOP, USED, State


def supervise(home: Path, bolt: int, http: int, command: list[str]) -> None:
    idle_seconds = float(os.environ.get("GRAPHCAT_IDLE_SECONDS", 15 * 60))
    with FileLock(home / RUNNING, timeout=5):
        server = subprocess.Popen(command)
        state = State(server.pid, str(home), bolt, http)
        try:
            state.write()
            was_idle = _watch(server, state, idle_seconds)
        finally:
            server.kill()
    if was_idle:
        class_archive.make(Path.cwd(), home)  # it runs in the jars' folder


def _watch(server: subprocess.Popen[bytes], state: State, idle_seconds: float) -> bool:
    """Says whether the server was stopped because nobody used it."""
    home = Path(state.home)
    used = checked = time.time()
    while server.poll() is None:
        if State.read(home) != state:
            # The workspace was moved or deleted. A clean stop would write to the old path;
            # after a kill, the next start recovers from the transaction log.
            return False
        if time.time() - checked > min(10, idle_seconds / 3):
            checked = time.time()
            starting = len(state.ports(psutil.CONN_LISTEN)) < 2
            if starting or (home / PINNED).exists() or state.ports(psutil.CONN_ESTABLISHED):
                used = checked
            elif (home / USED).exists():
                used = max(used, (home / USED).stat().st_mtime)
        if (home / STOP).exists() or checked - used > idle_seconds:
            (home / STOP).touch()
            _interrupt(server)
            server.wait(120)
        time.sleep(0.25)
    return checked - used > idle_seconds


def _interrupt(server: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        # Java shuts down cleanly only on Ctrl-C, which reaches all of our hidden console.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        os.kill(0, signal.CTRL_C_EVENT)
    else:
        server.terminate()


if __name__ == "__main__":
    supervise(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), sys.argv[4:])
