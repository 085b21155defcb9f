"""graphcat works only in folders that it made."""

from pathlib import Path

import pytest
from conftest import ROOT, write

from graphcat import Progress
from graphcat.errors import ServerError
from graphcat.files.workspace_folder import is_workspace
from graphcat.local_neo4j.local import LocalServer

COMMANDS = [
    ["status"],
    ["query", "RETURN 1"],
    ["ingest", "examples/articles.csv"],
    *(["db", name] for name in ("start", "stop", "status", "purge")),
    ["db", "dump", "out.dump"],
    ["db", "restore", ROOT / "tests/data/format-1.dump", "--force"],
]


def snapshot(folder):
    paths = [folder, *folder.rglob("*")]
    return {path: (path.stat().st_mode, path.is_file() and path.read_bytes()) for path in paths}


@pytest.mark.parametrize("words", COMMANDS, ids=lambda words: " ".join(words[:2]))
def test_someones_own_neo4j_is_refused_untouched(cli, words):
    write("P/neo4j/conf/neo4j.conf", "server.bolt.enabled=false\n")
    write("P/.gitignore", "*\n")
    before = snapshot(Path("P"))
    assert "not a workspace" in cli("--home", "P", *words, code=1).stderr
    assert snapshot(Path("P")) == before


def test_someones_own_gitignore_is_not_overwritten():
    write("P/.gitignore", "*.pyc\n")
    with pytest.raises(ServerError, match="not a workspace"):
        LocalServer(Path("P"), Progress()).create()


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({".gitignore": "*\n", "neo4j/start.lock": ""}, True),
        (
            {".gitignore": "*\r\n", "neo4j/conf/neo4j.conf": "", "neo4j/data/dbms/auth.ini": "x"},
            True,
        ),
        ({"neo4j/password": "0a" * 12, "neo4j/conf/neo4j.conf": "a=b", "notes.txt": ""}, True),
        ({"neo4j/conf/neo4j.conf": ""}, False),
        ({"neo4j/password": "hunter22", "neo4j/conf/neo4j.conf": "a=b"}, False),
        ({".gitignore": "*\n", "neo4j/data/databases/neo4j/neostore": ""}, False),
        ({".gitignore": "*\n", "neo4j/notes.md": ""}, False),
    ],
)
def test_workspaces_are_told_from_other_folders_even_if_half_made(files, expected):
    for name, content in files.items():
        write(Path("P", name), content)
    assert is_workspace(Path("P")) == expected


@pytest.mark.parametrize("content", ["", "*\n"])
def test_a_workspace_killed_after_its_first_file_is_finished(content):
    write("P/.gitignore", content)
    LocalServer(Path("P"), Progress()).create()
    assert is_workspace(Path("P"))
