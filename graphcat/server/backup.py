"""Dumps and restores the local database, in Neo4j's own archive format."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graphcat.errors import InputError, ServerError
from graphcat.server import settings
from graphcat.server.local import LocalServer
from graphcat.server.state import PINNED


@contextmanager
def _offline(server: LocalServer) -> Iterator[Path]:
    """Stop the server, lend a scratch folder, and start it again if `db start` had begun it."""
    with server.lock():
        pinned = server.address() is not None and (server.home / PINNED).exists()
        server.stop()
        try:
            with tempfile.TemporaryDirectory(dir=server.home) as scratch:
                yield Path(scratch)
        finally:
            if pinned:
                server.start(pinned=True)


def dump(server: LocalServer, target: Path) -> None:
    """The server must have run since any kill, as only a recovered store can be dumped."""
    with _offline(server) as scratch, server.progress.step("Dumping"):
        settings.admin(
            server.prepare(), server.home, "database", "dump", "neo4j", f"--to-path={scratch}"
        )
        (scratch / "neo4j.dump").chmod(0o600)
        partial = target.with_name(target.name + ".part")
        shutil.move(scratch / "neo4j.dump", partial)
        partial.replace(target)


def restore(server: LocalServer, archive: Path) -> None:
    """Loads beside the database and then swaps, so that a bad archive destroys nothing."""
    server.create()
    with _offline(server) as scratch, server.progress.step("Restoring"):
        jars = server.prepare()
        shutil.copyfile(archive, scratch / "neo4j.dump")
        (scratch / "conf").mkdir()
        (scratch / "conf" / "neo4j.conf").write_text("db.tx_log.preallocate=false\n")
        try:
            settings.admin(jars, scratch, "database", "load", "neo4j", f"--from-path={scratch}")
        except ServerError as error:
            raise InputError(f"{archive} is not a whole Neo4j dump; nothing changed.") from error
        # With no system database in the new folder, Neo4j makes one from the initial password.
        shutil.copytree(server.home / "data" / "dbms", scratch / "data" / "dbms")
        (server.home / "data").rename(scratch / "replaced")
        try:
            (scratch / "data").rename(server.home / "data")
        except BaseException:
            (scratch / "replaced").rename(server.home / "data")
            raise
