"""Lines for people. Users' text is never taken for markup or control codes."""

import re
import shlex
import sys
from collections.abc import Sequence

import typer

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SUGGESTED = re.compile(r"(`graphcat [^`]*)`")

# The options that chose the workspace of the running command.
workspace_flags: list[str] = []


def in_this_workspace(text: str) -> str:
    """A command that is suggested must reach the same workspace."""
    flags = " " + shlex.join(workspace_flags) if workspace_flags else ""
    return _SUGGESTED.sub(lambda command: f"{command[1].removesuffix(flags)}{flags}`", text)


def without_controls(text: str) -> str:
    """For CSV and JSON on a terminal, whose line ends stay as they are."""
    return "\r\n".join(map(safe, text.split("\r\n")))


def safe(text: object) -> str:
    return _CONTROL.sub("\ufffd", str(text))


def show(text: object = "") -> None:
    print(safe(text))


def say(text: object) -> None:
    print(safe(in_this_workspace(str(text))), file=sys.stderr, flush=True)


def end_with_skipped(skipped: Sequence[object]) -> None:
    """Exit code 3: done, but some input was skipped."""
    if skipped:
        sys.stdout.flush()
        say(f"Skipped {len(skipped):,}:")
        for problem in skipped:
            say(f"  {problem}")
        raise typer.Exit(3)
