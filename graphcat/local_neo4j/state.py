"""The files by which commands and the supervisor find a workspace's server."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil

from graphcat.local_neo4j.renaming import rename

STATE = "server.json"
RUNNING = "running.lock"  # held by the supervisor for as long as it lives
STOP = "stop"  # asks the supervisor to stop the server
PINNED = "pinned"  # begun by `db start`, so never stopped for idleness
USED = "used"  # touched by every command


@dataclass(frozen=True)
class State:
    pid: int
    home: str
    bolt: int
    http: int

    @classmethod
    def read(cls, home: Path) -> "State | None":
        try:
            return cls(**json.loads((home / STATE).read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def write(self) -> None:
        partial = Path(self.home, STATE + ".part")
        partial.write_text(json.dumps(asdict(self)))
        rename(partial, Path(self.home, STATE))

    def process(self) -> psutil.Process | None:
        """The server, unless it has ended and its number has passed to another program."""
        try:
            process = psutil.Process(self.pid)
            return process if f"--home-dir={self.home}" in process.cmdline() else None
        except (psutil.Error, ValueError):
            return None

    def ports(self, status: str) -> set[int]:
        """The server's own ports that have a connection in this state."""
        try:
            connections = psutil.Process(self.pid).net_connections("tcp")
        except psutil.Error:
            return set()
        return {c.laddr.port for c in connections if c.status == status} & {self.bolt, self.http}
