"""Fetches Neo4j Community and Browser, once, checking each jar against `jars.txt`."""

import hashlib
import logging
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from graphcat.cache import cache_folder
from graphcat.errors import ServerError
from graphcat.progress import Progress

VERSION = "5.26.30"


@dataclass(frozen=True)
class Jar:
    coordinates: str  # group:artifact:version:classifier
    sha256: str

    @property
    def filename(self) -> str:
        return self.coordinates.rstrip(":").replace(":", "-") + ".jar"

    def is_at(self, path: Path) -> bool:
        if not path.exists():
            return False
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256


def listed_jars() -> list[Jar]:
    lines = Path(__file__).with_name("jars.txt").read_text("utf-8").splitlines()
    return [Jar(*line.split()) for line in lines]


def fetch_jars(progress: Progress, jars: list[Jar] | None = None) -> Path:
    """The folder of verified jars. Missing and damaged ones are fetched first."""
    folder = cache_folder(f"neo4j-{VERSION}")
    with FileLock(folder / "fetch.lock"):
        missing = [jar for jar in jars or listed_jars() if not jar.is_at(folder / jar.filename)]
        if missing:
            # jgo trusts any file that it finds, even half of one, so it starts from nothing.
            shutil.rmtree(folder / "partial", ignore_errors=True)
            pool = ThreadPoolExecutor(6)
            try:
                with progress.step(f"Fetching Neo4j {VERSION} (once)", len(missing)) as advance:
                    for _ in pool.map(lambda jar: _fetch(jar, folder), missing):
                        advance(1)
            finally:
                pool.shutdown(cancel_futures=True)
                shutil.rmtree(folder / "partial", ignore_errors=True)
    return folder


def _fetch(jar: Jar, folder: Path) -> None:
    import requests
    from jgo.maven import MavenContext

    logging.getLogger("jgo").setLevel(logging.ERROR)
    group, artifact, version, classifier = jar.coordinates.split(":")
    maven = MavenContext(repo_cache=folder / "partial", local_repos=[], timeout=20)
    try:
        path = maven.project(group, artifact).at_version(version).artifact(classifier).resolve()
    except (requests.RequestException, RuntimeError) as error:
        raise ServerError(
            f"Cannot download Neo4j ({type(error).__name__}). The first run needs the network; "
            "connect and run again, or use your own server with --uri."
        ) from error
    if not jar.is_at(path):
        raise ServerError(f"The download of {jar.filename} has a wrong checksum. Run again.")
    path.replace(folder / jar.filename)
