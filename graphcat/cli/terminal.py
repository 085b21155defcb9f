"""Lines for people. Users' text is never taken for markup or control codes."""

import re
import sys
from collections.abc import Sequence

import typer

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def safe(text: object) -> str:
    return _CONTROL.sub("\ufffd", str(text))


def show(text: object = "") -> None:
    print(safe(text))


def say(text: object) -> None:
    print(safe(text), file=sys.stderr, flush=True)


def end_with_skipped(skipped: Sequence[object]) -> None:
    """Exit code 3: done, but some input was skipped."""
    if skipped:
        sys.stdout.flush()
        say(f"Skipped {len(skipped):,}:")
        for problem in skipped:
            say(f"  {problem}")
        raise typer.Exit(3)
