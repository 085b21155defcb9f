"""Dumps, restores and purges the local database. Dumps are in Neo4j's own archive format."""

import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from graphcat.errors import InputError, ServerError, WouldLoseWork
from graphcat.files.workspace_folder import is_workspace
from graphcat.local_neo4j import settings
from graphcat.local_neo4j.local import FREE_BYTES, LocalServer
from graphcat.local_neo4j.state import PINNED
from graphcat.progress import Progress

_CLEARED = "cleared"  # a workspace was removed, and with it the note that the store holds old text


def mark_cleared(server: LocalServer) -> None:
    (server.home / "data" / _CLEARED).touch()


def is_marked_cleared(server: LocalServer) -> bool:
    return (server.home / "data" / _CLEARED).exists()


def check_target(server: LocalServer, target: Path, force: bool) -> None:
    real = target.resolve()
    if real.is_relative_to(server.workspace) or any(map(is_workspace, real.parents)):
        raise InputError(f"{target} is inside a workspace. Name a file outside it.")
    if not real.parent.is_dir() or (real.exists() and not real.is_file()):
        raise InputError(f"Cannot write {target}. Name a file in a folder that exists.")
    if real.exists() and not force:
        raise WouldLoseWork(f"{target} exists. Name another file, or add --force.")


def dump(server: LocalServer, target: Path, *, force: bool, fresh: bool) -> None:
    """With `fresh`, a new copy of the graph is dumped, which holds nothing that was deleted.

    The server must have run since any kill, as only a recovered store can be dumped.
    """
    with _offline(server):
        home = _fresh_copy(server) if fresh else server.home
        archive = server.scratch.folder / "neo4j.dump"
        folder = ".." if fresh else server.scratch.folder.name
        with server.progress.step("Dumping"):
            jars = server.prepare()
            settings.admin(jars, home, "database", "dump", "neo4j", f"--to-path={folder}")
            check_target(server, target, force)  # the file may have appeared meanwhile
            server.scratch.deliver(archive, target.resolve())


def restore(server: LocalServer, archive: Path) -> None:
    """Loads beside the database and then swaps, so that a bad archive destroys nothing."""
    server.create()
    with _offline(server), server.progress.step("Restoring"):
        jars, home = server.prepare(), server.scratch.folder
        shutil.copyfile(archive, home / "neo4j.dump")
        (home / "conf").mkdir()
        (home / "conf" / "neo4j.conf").write_text("db.tx_log.preallocate=false\n")
        try:
            settings.admin(jars, home, "database", "load", "neo4j", "--from-path=.")
        except ServerError as error:
            raise InputError(f"{archive} is not a whole Neo4j dump; nothing changed.") from error
        # With no system database in the new folder, Neo4j makes one from the initial password.
        shutil.copytree(server.home / "data" / "dbms", home / "data" / "dbms")
        server.scratch.swap_in(home / "data")


def purge(server: LocalServer) -> None:
    """Replace the store with a new copy of the graph, and remove the logs, which may quote it."""
    with _offline(server):
        home = _fresh_copy(server)
        if (server.home / "logs").exists():
            shutil.rmtree(server.home / "logs")
        (server.home / "console.log").unlink(missing_ok=True)
        server.scratch.swap_in(home / "data")


@contextmanager
def _offline(server: LocalServer) -> Iterator[None]:
    """Stop the server, make the scratch folder, and start it again if `db start` had begun it."""
    with server.lock():
        pinned = server.address() is not None and (server.home / PINNED).exists()
        server.stop()
        server.scratch.folder.mkdir()
        try:
            yield
        finally:
            server.tidy()
            if pinned:
                server.start(pinned=True)


def _fresh_copy(server: LocalServer) -> Path:
    """Copy the stopped server's graph into a new store, and return that store's home."""
    from graphcat.store.copying import copy_graph

    store = server.home / "data" / "databases"
    needed = FREE_BYTES + sum(file.stat().st_size for file in store.rglob("*"))
    if shutil.disk_usage(server.home).free < needed:
        raise ServerError(
            f"Copying the graph needs {needed / 1e6:,.0f} MB beside {server.workspace}; nothing "
            "changed. Free some space."
        )
    source = LocalServer(server.workspace, Progress())
    copy = LocalServer(server.scratch.folder, Progress())
    copy.create()
    copy.prepare_like(server)
    with server.progress.step("Starting a second Neo4j"), ThreadPoolExecutor(1) as pool:
        starting = pool.submit(copy.start)
        # A write that was accepted from now on would be missing from the copy.
        old, new = source.start(read_only=True), starting.result()
    copy_graph(old.uri, new.uri, ("neo4j", old.password), server.progress)
    copy.stop()
    source.stop()
    return copy.home
