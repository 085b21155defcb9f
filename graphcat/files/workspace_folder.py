"""Tells a workspace from any other folder, including one that holds someone's own Neo4j."""

import re
from pathlib import Path

IGNORE_ALL = "*\n"  # the workspace's .gitignore, which is the first thing written


def is_workspace(folder: Path) -> bool:
    """Whether graphcat made this folder, even if it was killed while doing so."""
    home = folder / "neo4j"
    try:
        # In this order, a workspace that another command is setting up passes one test or the
        # other at every moment.
        return home.is_dir() and (_is_begun(folder, home) or _is_set_up(home))
    except OSError:
        return False


def is_vacant(folder: Path) -> bool:
    """Whether a workspace can be made here without changing anything that is someone else's."""
    return not folder.exists() or all(
        path.name == ".gitignore" and _opening(path) in ("", IGNORE_ALL)
        for path in folder.iterdir()
    )


def _is_begun(folder: Path, home: Path) -> bool:
    """Until the password is set, there is no configuration, database or installation."""
    return (
        _opening(folder / ".gitignore") == IGNORE_ALL
        and not _opening(home / "conf" / "neo4j.conf")
        and not (home / "data" / "databases").exists()
        and all(
            re.fullmatch(
                r"(start|running)\.lock|used|stop|admin\.args|password\.part"
                r"|conf|data|logs|scratch|tmp\w{8}|\.DS_Store",
                path.name,
            )
            for path in home.iterdir()
        )
    )


def _is_set_up(home: Path) -> bool:
    has_password = re.fullmatch(r"[0-9a-f]{24}", _opening(home / "password"))
    has_run = _opening(home / "server.json").startswith('{"pid": ')
    return has_run or bool(has_password and (home / "conf" / "neo4j.conf").is_file())


def _opening(path: Path) -> str:
    if not path.is_file():
        return ""
    with path.open(encoding="ascii", errors="replace") as file:
        return file.read(100)
