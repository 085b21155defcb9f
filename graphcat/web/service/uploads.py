"""Keeps uploaded files in a private temporary folder, until they are used or grow old."""

import errno
import os
import secrets
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from starlette.exceptions import HTTPException

from graphcat import limits
from graphcat.documents.archives import UNPACKED, is_hidden, safe_steps
from graphcat.documents.uploads import Upload
from graphcat.errors import InputError, NotFound

KEPT_SECONDS = 6 * 3600  # since an upload was last used
_SWEEP_SECONDS = 600
_PREFIX = "graphcat-uploads-"


@dataclass
class _Held:
    upload: Upload
    used: float = field(default_factory=time.time)
    bytes: int = 0
    files: int = 1  # its folder counts, so that empty uploads are bounded too
    writers: int = 0
    readers: int = 0
    is_unwanted: bool = False


class Uploads:
    def __init__(self) -> None:
        self._root: Path | None = None
        self._held: dict[str, _Held] = {}
        self._lock, self._closed = threading.RLock(), threading.Event()
        threading.Thread(target=self._keep_sweeping, daemon=True).start()

    def create(self) -> str:
        with self._lock:
            self._require_room(files=1)
            if not (self._root and self._root.is_dir()):
                self._root = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
            id = secrets.token_hex(12)
            # The inner name goes before the id of a file whose own name another document has.
            folder = self._root / f"{UNPACKED}{id}" / "uploaded"
            folder.mkdir(parents=True)
            self._held[id] = _Held(Upload(folder))
            return id

    @contextmanager
    def receiving(self, id: str, name: str) -> Iterator[Callable[[bytes], None]]:
        """Gives what writes the file. One that does not arrive in full is not kept."""
        steps, size = safe_steps(name), 0
        if not steps or any(map(is_hidden, steps)) or len(steps) > limits.NESTING:
            raise InputError(f"'{name}' is no name of a visible file. Rename the file.")
        with self._lock:
            held = self._idle(id)
            self._require_room(files=1)
            path = held.upload.folder.joinpath(*steps)
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                stream = path.open("xb")
            except OSError as error:
                if error.errno == errno.ENOSPC:
                    raise
                is_taken = error.errno in (errno.EEXIST, errno.ENOTDIR)
                cause = "the upload has that name already" if is_taken else error.strerror
                raise InputError(f"'{name}' cannot be kept: {cause}. Rename the file.") from error
            held.writers += 1
            held.files += 1

        def write(data: bytes) -> None:
            nonlocal size
            with self._lock:
                self._require_room(bytes=len(data))
                held.bytes += len(data)
            size += len(data)
            stream.write(data)

        try:
            with stream:
                yield write
        except BaseException:
            path.unlink(missing_ok=True)
            with self._lock:
                held.bytes -= size
                held.files -= 1
            raise
        finally:
            with self._lock:
                held.writers -= 1
                held.used = time.time()

    def lend(self, ids: Sequence[str]) -> tuple[list[Upload], Callable[[], None]]:
        """The uploads stay as they are until they are given back. Their user may remove them."""
        with self._lock:
            lent = list(map(self._find, ids))
            if any(held.writers for held in lent):
                raise HTTPException(409, "A file is still being uploaded. Wait for it.")
            for held in lent:
                held.readers += 1

        def give_back() -> None:
            with self._lock:
                for held in lent:
                    held.readers -= 1
                    held.used = time.time()
            self.sweep()

        return [held.upload for held in lent], give_back

    @contextmanager
    def reading(self, id: str) -> Iterator[Upload]:
        (upload,), give_back = self.lend([id])
        try:
            yield upload
        finally:
            give_back()

    def remove(self, id: str) -> None:
        """One that is in use goes when that use ends."""
        with self._lock:
            self._find(id).is_unwanted = True
        self.sweep()

    def sweep(self) -> None:
        with self._lock:
            spent = [id for id, held in self._held.items() if _is_spent(held)]
            folders = [self._held.pop(id).upload.folder.parent for id in spent]
        for folder in folders:
            shutil.rmtree(folder, ignore_errors=True)

    def close(self) -> None:
        self._closed.set()
        if self._root:
            shutil.rmtree(self._root, ignore_errors=True)

    def _find(self, id: str) -> _Held:
        held = self._held.get(id)
        if not held or held.is_unwanted or not held.upload.folder.is_dir():
            raise NotFound("The service no longer has these files. Upload them again.")
        return held

    def _idle(self, id: str) -> _Held:
        if (held := self._find(id)).readers:
            raise HTTPException(409, "This upload is being read. Put the file in a new one.")
        return held

    def _require_room(self, bytes: int = 0, files: int = 0) -> None:
        bytes += sum(held.bytes for held in self._held.values())
        files += sum(held.files for held in self._held.values())
        if bytes > limits.UPLOADED_BYTES or files > limits.UPLOADED_FILES:
            most = f"{limits.UPLOADED_BYTES // 10**9} GB or {limits.UPLOADED_FILES:,} files"
            raise HTTPException(413, f"At most {most} can wait here. Add or remove some first.")

    def _keep_sweeping(self) -> None:
        """A service that was killed leaves its folder. A running one keeps its own fresh."""
        while True:
            self.sweep()
            for folder in Path(tempfile.gettempdir()).resolve().glob(f"{_PREFIX}*"):
                with suppress(OSError):
                    if folder == self._root:
                        os.utime(folder)
                    elif folder.lstat().st_mtime < time.time() - KEPT_SECONDS:
                        shutil.rmtree(folder)
            if self._closed.wait(_SWEEP_SECONDS):
                return


def _is_spent(held: _Held) -> bool:
    is_old = held.used < time.time() - KEPT_SECONDS
    is_over = is_old or held.is_unwanted or not held.upload.folder.is_dir()
    return is_over and not (held.readers or held.writers)
