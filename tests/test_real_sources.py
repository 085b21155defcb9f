"""Each client against the real server, which the test starts. Run with `-m servers`."""

import json
import os
import re
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil
import pytest
import requests
import yaml
from conftest import tags_of, texts, write

from graphcat import Progress
from graphcat.errors import SourceError
from graphcat.workspace.sources import open_source

pytestmark = pytest.mark.servers

PAGES = {
    "Felines": "Cats purr and have long whiskers.",
    "Canines": "Dogs bark and fetch long sticks.",
    "Kittens": "Young cats purr.",
}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command, url, **options):
    server = psutil.Popen(command, stdout=subprocess.DEVNULL, **options)
    try:
        for _ in range(600):
            assert server.poll() is None
            with suppress(requests.ConnectionError):
                requests.get(url, timeout=60)
                break
            time.sleep(0.3)
        yield url
    finally:
        for process in (*server.children(recursive=True), server):
            process.kill()


@contextmanager
def opensearch_server():
    home, port = Path(os.environ["OPENSEARCH_HOME"]), free_port()
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(home / "config", Path(scratch, "config"))
        options = Path(scratch, "config", "jvm.options")  # as shipped, it logs into its own folder
        options.write_text(re.sub(r"(?m)^.*logs/.*$", "", options.read_text()))
        Path(scratch, "logs").mkdir()
        user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        if user:
            subprocess.run(["chown", "-R", user, scratch], check=True)
        settings = {
            "http.port": port,
            "transport.port": free_port(),
            "network.host": "127.0.0.1",
            "discovery.type": "single-node",
            "path.data": f"{scratch}/data",
            "path.logs": f"{scratch}/logs",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        env = os.environ | {"OPENSEARCH_PATH_CONF": f"{scratch}/config"}
        command = [home / "bin" / "opensearch", *(f"-E{k}={v}" for k, v in settings.items())]
        with running(command, f"http://127.0.0.1:{port}", env=env, user=user) as url:
            yield url


def check_pages(ws, source):
    ws.run(
        write("t.txt", "Cats\nDogs\nZeppelins\n"),
        texts(a="whiskers twitch", b="it will bark"),
        method="flat",
        source=source,
    )
    assert tags_of(ws) == {"a": ["Cats"], "b": ["Dogs"]}
    assert [len(row["pages"]) for row in ws.categories()] == [2, 1, 0]


def check_counts(db, source):
    queries = [
        (("purr",),),
        (("long whiskers",),),
        (("whiskers long",),),
        (("purr", "bark"), ("whiskers", "sticks")),
    ]
    assert open_source(db, source, "en", Progress()).count(queries) == [2, 1, 0, 2]


def test_opensearch(ws, db):
    with opensearch_server() as url:
        for title, text in PAGES.items():
            requests.post(
                f"{url}/pages/_doc?refresh=true", json={"title": title, "text": text}, timeout=60
            ).raise_for_status()
        check_pages(ws, f"opensearch:{url}/pages")
        check_counts(db, f"opensearch:{url}/pages")
        with pytest.raises(SourceError, match="index_not_found"):
            ws.classify(method="flat", source=f"opensearch:{url}/missing")


@pytest.mark.parametrize("extensions", ["", "TextExtracts"])
def test_mediawiki(ws, db, folder, extensions):
    home, port = Path(os.environ.get("MEDIAWIKI_HOME", "/usr/share/mediawiki")), free_port()
    url, env = (
        f"http://127.0.0.1:{port}",
        os.environ | {"MW_CONFIG_FILE": str(folder / "LocalSettings.php")},
    )
    install = [
        "--dbtype=sqlite",
        f"--dbpath={folder}",
        f"--confpath={folder}",
        f"--server={url}",
        "--scriptpath=",
        "--pass=a-long-test-password",
        "Test",
        "Admin",
    ]
    subprocess.run(["php", home / "maintenance/install.php", *install], env=env, check=True)
    if extensions:
        with open("LocalSettings.php", "a") as settings:
            settings.write(f"\nwfLoadExtension('{extensions}');\n")
    for title, text in PAGES.items():
        subprocess.run(
            ["php", home / "maintenance/edit.php", title], input=text.encode(), env=env, check=True
        )
    with running(["php", "-q", "-S", f"127.0.0.1:{port}", "-t", home], f"{url}/api.php", env=env):
        check_pages(ws, f"mediawiki:{url}")
        check_counts(db, f"mediawiki:{url}")


def test_searx(ws, folder):
    with closing(sqlite3.connect("pages.db")) as pages, pages:
        pages.execute("CREATE TABLE pages (title, content)")
        pages.executemany("INSERT INTO pages VALUES (?, ?)", PAGES.items())
    port = free_port()
    settings = yaml.safe_load(Path("/usr/share/doc/searx/examples/settings.yml").read_text())
    settings["server"] |= {"port": port, "bind_address": "127.0.0.1", "secret_key": "for-tests"}
    # Result addresses lead back to this server, which the guard refuses: snippets stand in.
    query = f"SELECT title, content, 'http://127.0.0.1:{port}/' || title AS url FROM pages WHERE content LIKE '%' || :query || '%'"
    engine = {"name": "pages", "engine": "sqlite", "shortcut": "p", "categories": "general"}
    settings["engines"] = [engine | {"database": str(folder / "pages.db"), "query_str": query}]
    env = os.environ | {
        "SEARX_SETTINGS_PATH": str(write("settings.yml", json.dumps(settings)).resolve())
    }
    with running(["/usr/bin/searx-run"], f"http://127.0.0.1:{port}", env=env) as url:
        check_pages(ws, f"searxng:{url}")
