"""Reaches a workspace's database: its own Neo4j, or the server that the user named."""

import os
import shutil
import socket
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from graphcat.digests import digest
from graphcat.errors import InputError
from graphcat.local_neo4j.local import FREE_BYTES, LocalServer
from graphcat.local_neo4j.state import State
from graphcat.progress import Progress, some
from graphcat.store import prefixes
from graphcat.store.database import Database
from graphcat.store.formats import open_store
from graphcat.store.names import checked_prefix


class Connection:
    def __init__(
        self,
        home: str | Path | None,
        uri: str | None,
        progress: Progress,
        prefix: str | None = None,
    ) -> None:
        prefix = os.environ.get("GRAPHCAT_LABEL_PREFIX") or None if prefix is None else prefix
        self.prefix = prefix and checked_prefix(prefix)  # if the user has named one
        # NEO4J_URI is never followed: it is often set for another project.
        self.uri = uri or (None if home else os.environ.get("GRAPHCAT_URI"))
        folder = Path(home or os.environ.get("GRAPHCAT_HOME") or ".graphcat").expanduser()
        self.home = None if self.uri else folder.resolve()
        self._server = LocalServer(folder, progress)
        self.user = os.environ.get("NEO4J_USERNAME", "neo4j") if self.uri else "neo4j"
        self.base = Path.cwd() if self.uri else self._server.workspace.parent
        # Many people, in many folders, may share a server. Each names files from their own place.
        self.place = digest(socket.gethostname(), str(self.base.resolve())) if self.uri else ""
        self._progress, self._connecting = progress, threading.Lock()
        self._db: Database | None = None
        self._reached: State | None = None  # the local server that `_db` is connected to
        self._opened: Database | None = None
        self._starting: threading.Thread | None = None

    @property
    def server(self) -> LocalServer:
        if self.uri:
            raise InputError("`db` commands are for graphcat's own server, not one at --uri.")
        return self._server

    def expect(self, paths: Sequence[str | Path]) -> None:
        """A local server that has yet to start is then set up for files of this size."""
        self._server.inputs = paths

    def begin(self) -> bool:
        """Makes a local workspace that does not exist yet, and starts its server meanwhile."""
        if self.uri or self.server.exists:
            return False
        self.server.create()

        def start() -> None:
            with suppress(Exception):  # the command meets the same fault, and reports it
                self.server.start()

        self._starting = threading.Thread(target=start, daemon=True)
        self._starting.start()
        return True

    def open(self, *, create: bool = False) -> Database:
        """The database, with graphcat's store in it. Only `create` writes to someone's server."""
        db = self.reach(create=create)
        if not self._find(db):
            if self.uri and not create:
                raise self.empty()
            self._create(db)
        self._opened = db
        return db

    def _find(self, db: Database) -> bool:
        """Opens the workspace that is meant, if the database holds it."""
        if open_store(db, self._progress, create=False):
            return True
        if (
            self.prefix is not None
            or (found := prefixes.remembered(prefixes.workspaces(db))) is None
        ):
            return False
        db.prefix = found
        return open_store(db, self._progress, create=False)

    def _create(self, db: Database) -> None:
        others, prefix = prefixes.workspaces(db), self.prefix or ""
        clashes = prefixes.clashes(db.under(prefix), others)
        if self._find(db):  # another command has just made it
            return
        origin = ("later" if others else "first") if prefix else None
        if clashes and self.prefix is not None:
            raise InputError(
                f"The database already has {some(clashes)}. Choose another --label-prefix."
            )
        if clashes:
            prefix, origin = prefixes.free_prefix(db, others), "taken"
            self._progress.note(
                f"The database already has {some(clashes, 5)}. So graphcat's labels and "
                f"relationship types take the prefix {prefix}, as in {prefix}Category and "
                f"{prefix}TAGGED. It is remembered."
            )
        db.prefix = prefix
        open_store(db, self._progress, create=True, origin=origin)

    def empty(self) -> InputError:
        others = [prefix or '""' for prefix in prefixes.workspaces(self.reach())]
        hint = f", or give --label-prefix one of: {some(others)}" if others else ""
        which = f" with the prefix {self.prefix}" if self.prefix else ""
        return InputError(
            f"The database at {self.reach().uri} has no workspace{which}. Begin with `graphcat "
            f"run`{hint}."
        )

    def opened(self) -> Database:
        """The same as `open`, but it checks the format once a connection. Only for reading."""
        db = self.reach()
        return db if db is self._opened else self.open()

    def open_if_any(self) -> Database | None:
        """The same as `open`, unless graphcat has stored nothing yet."""
        is_there = (self.uri or self.server.exists) and self._find(self.reach())
        return self.reach() if is_there else None

    def reach(self, *, create: bool = False) -> Database:
        """The database, whatever it holds."""
        with self._connecting:
            if self._db is None or not (self.uri or self.server.is_serving(self._reached)):
                self.close()
                self._db = self._connect(create)
                self._db.prefix = self.prefix or ""
            return self._db

    def close(self) -> None:
        if self._db:
            self._db.close()
            self._db = None

    def _await_start(self) -> None:
        if self._starting:
            self._starting.join()

    def browser(self) -> tuple[str, str | None]:
        """Browser's address, and the password if it is graphcat's own."""
        if not self.uri:
            address = self.server.start()
            return address.browser, address.password
        parts = urlsplit(self.uri)
        host = parts.netloc.removesuffix(f":{parts.port}")
        if host.endswith(".databases.neo4j.io"):
            return f"https://{host}", None
        return f"https://{host}:7473" if "+s" in parts.scheme else f"http://{host}:7474", None

    def _connect(self, create: bool) -> Database:
        if self.uri:
            password = os.environ.get("NEO4J_PASSWORD")
            auth = (self.user, password) if password else None
            return Database(self.uri, auth, os.environ.get("NEO4J_DATABASE") or None)
        if not create and not self.server.exists:
            raise InputError(
                f"There is no workspace at {self.server.workspace}. Begin with "
                "`graphcat run TAXONOMY DOCUMENTS`, or name one with --home."
            )
        self._await_start()
        address = self.server.start()
        self._reached = State.read(self.server.home)
        login = (self.user, address.password)
        # A local server that has died does not come back by itself, so waiting long is no use.
        return Database(address.uri, login, "neo4j", self._diagnose, retry_seconds=6)

    def _diagnose(self) -> str | None:
        if shutil.disk_usage(self.server.home).free < FREE_BYTES:
            self.server.kill()  # Neo4j takes no more writes until it has been restarted
            return (
                f"The disk that holds {self.server.workspace} is full. Free some space; run again."
            )
        if not self.server.address():
            return "Neo4j stopped unexpectedly. What was stored is safe; run again to continue."
        return None
