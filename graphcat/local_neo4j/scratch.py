"""The folder in which dumps, restores and purges work, and how it is cleared after a kill.

It exists only while its command holds the server's lock. So whoever takes the lock and finds the
folder knows that the command was killed.
"""

import os
import re
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

import psutil

from graphcat.local_neo4j.renaming import rename

_REPLACED = "replaced"  # the old data, between a swap and its removal
_NOTE = "outside"  # names the unfinished dump, the only file that lies outside the workspace
# Earlier versions worked in temporary folders with random names, which held only these.
_EARLIER_CONTENT = {"neo4j.dump", "admin.args", "conf", "data", "logs", _REPLACED}


class Scratch:
    def __init__(self, home: Path) -> None:
        self._home = home
        self.folder = home / "scratch"

    def swap_in(self, data: Path) -> None:
        """A kill between the two renames is rolled back by `clear`."""
        rename(self._home / "data", self.folder / _REPLACED)
        rename(data, self._home / "data")

    def deliver(self, file: Path, target: Path) -> None:
        """Copy a file out of the workspace, so that `target` is never seen half written."""
        partial = target.with_name(f".graphcat-{secrets.token_hex(8)}.part")
        (self.folder / _NOTE).write_bytes(os.fsencode(partial))
        with (
            file.open("rb") as source,
            open(partial, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as copy,
        ):
            shutil.copyfileobj(source, copy)
            copy.flush()
            os.fsync(copy.fileno())
        rename(partial, target)

    def leftovers(self) -> list[Path]:
        earlier = [
            folder
            for folder in self._home.glob("tmp" + "?" * 8)
            if folder.is_dir() and {path.name for path in folder.iterdir()} <= _EARLIER_CONTENT
        ]
        return [self.folder, *earlier] if self.folder.exists() else earlier

    def clear(self) -> None:
        """Undo a swap that was half done, and remove all else. It is safe to repeat."""
        for folder in self.leftovers():
            self._end_programs(folder)
            data = self._home / "data"
            if (folder / _REPLACED).exists() and folder != self.folder:
                self._set_aside_empty_store(folder)
            if (folder / _REPLACED).exists() and not data.exists():
                rename(folder / _REPLACED, data)
            with suppress(FileNotFoundError):
                partial = Path(os.fsdecode((folder / _NOTE).read_bytes()))
                if re.fullmatch(r"\.graphcat-[0-9a-f]{16}\.part", partial.name):
                    partial.unlink()
            shutil.rmtree(folder)
            (self._home / "admin.args").unlink(missing_ok=True)

    def _set_aside_empty_store(self, folder: Path) -> None:
        """Earlier versions let Neo4j start in a swap's gap, where it made a store with no login."""
        data = self._home / "data"
        if data.exists() and not (data / "dbms" / "auth.ini").exists():
            shutil.rmtree(folder / "data", ignore_errors=True)
            rename(data, folder / "data")

    def _end_programs(self, folder: Path) -> None:
        """Java outlives a killed command, and would go on writing. Its arguments identify it."""
        homes = (self._home, folder, folder / "neo4j")
        marks = {f"@{home / 'admin.args'}" for home in homes} | {f"--home-dir={folder / 'neo4j'}"}
        ours = [p for p in psutil.process_iter(["cmdline"]) if marks & set(p.info["cmdline"] or ())]
        for process in ours:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(ours, 10)
