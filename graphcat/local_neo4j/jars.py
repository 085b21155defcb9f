"""Fetches Neo4j Community and Browser, once, checking each jar against `jars.txt`."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from graphcat.cache import cache_folder
from graphcat.digests import file_sha256
from graphcat.errors import ServerError
from graphcat.local_neo4j.renaming import rename
from graphcat.local_neo4j.signatures import SIGNED_GROUPS, copy_unsigned
from graphcat.progress import Progress

VERSION = "5.26.30"


@dataclass(frozen=True)
class Jar:
    coordinates: str  # group:artifact:version:classifier
    sha256: str

    @property
    def filename(self) -> str:
        return self.coordinates.rstrip(":").replace(":", "-") + ".jar"

    @property
    def address(self) -> str:
        """Its path in any Maven repository."""
        group, artifact, version, classifier = self.coordinates.split(":")
        file = "-".join(filter(None, (artifact, version, classifier)))
        return f"{group.replace('.', '/')}/{artifact}/{version}/{file}.jar"

    def is_at(self, path: Path) -> bool:
        """Whether this is the jar as published, or the copy of it that has no signature."""
        if not path.exists():
            return False
        return (found := file_sha256(path)) == self.sha256 or _note(path, found).exists()


def _note(path: Path, sha256: str) -> Path:
    """An empty file, whose name holds the checksum of the jar's unsigned copy."""
    return path.with_suffix(f".unsigned-{sha256}")


def listed_jars() -> list[Jar]:
    lines = Path(__file__).with_name("jars.txt").read_text("utf-8").splitlines()
    return [Jar(*line.split()) for line in lines]


def fetch_jars(progress: Progress, jars: list[Jar] | None = None) -> Path:
    """The folder of verified jars. Missing and damaged ones are fetched first."""
    folder = cache_folder(f"neo4j-{VERSION}")
    with FileLock(folder / "fetch.lock"):
        jars = jars or listed_jars()
        missing = [jar for jar in jars if not jar.is_at(folder / jar.filename)]
        if missing:
            (folder / "partial").mkdir(exist_ok=True)
            pool = ThreadPoolExecutor(6)
            try:
                with progress.step(f"Fetching Neo4j {VERSION} (once)", len(missing)) as advance:
                    for _ in pool.map(lambda jar: _fetch(jar, folder), missing):
                        advance(1)
            finally:
                pool.shutdown(cancel_futures=True)
                shutil.rmtree(folder / "partial", ignore_errors=True)
        for jar in jars:
            path = folder / jar.filename
            if jar.coordinates.startswith(SIGNED_GROUPS) and file_sha256(path) == jar.sha256:
                with suppress(OSError):  # Windows does not replace a jar that a server has open
                    _unsign(path)
    return folder


def _unsign(path: Path) -> None:
    partial = path.with_suffix(".part")
    copy_unsigned(path, partial)
    _note(path, file_sha256(partial)).touch()
    partial.replace(path)


def _fetch(jar: Jar, folder: Path) -> None:
    # jgo's own downloader cannot be given the system's certificates.
    import requests
    from jgo.constants import MAVEN_CENTRAL_URL
    from urllib3 import Retry

    from graphcat.tls import UNTRUSTED, is_untrusted, system_session

    mirror = os.environ.get("GRAPHCAT_MAVEN_URL")  # it may hold a login, so it is never shown
    failed = "Cannot download Neo4j" + (" from GRAPHCAT_MAVEN_URL" if mirror else "")
    url = f"{(mirror or MAVEN_CENTRAL_URL).rstrip('/')}/{jar.address}"
    path = folder / "partial" / jar.filename
    busy = (429, 502, 503, 504)
    retries = Retry(3, connect=0, other=0, status_forcelist=busy, backoff_factor=1)
    try:
        with system_session(retries) as session:
            response = session.get(url, timeout=20)
    except requests.RequestException as error:
        if is_untrusted(error):
            raise ServerError(f"{failed}: {UNTRUSTED}") from None
        raise ServerError(
            f"{failed} ({type(error).__name__}). The first run needs the network; connect, name "
            "a Maven mirror in GRAPHCAT_MAVEN_URL, or use your own server with --uri."
        ) from None
    if not response.ok:
        raise ServerError(
            f"{failed}: {jar.filename} gives HTTP {response.status_code}. Name a mirror of Maven "
            "Central in GRAPHCAT_MAVEN_URL, with its login if it needs one."
        )
    path.write_bytes(response.content)
    if not jar.is_at(path):
        raise ServerError(f"The download of {jar.filename} has a wrong checksum. Run again.")
    rename(path, folder / jar.filename)
