"""Runs graphcat's commands in a scratch workspace, and prints Markdown tables."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

from graphcat import Progress
from graphcat.embedding.models import ENGLISH_MODEL, locate


def arguments(description, *parts):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=lambda path: Path(path).resolve(), help="the data folder")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    return parser


def timed(command, **options):
    started = time.perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if done.returncode not in (0, 3):
        raise RuntimeError(done.stderr)
    return time.perf_counter() - started, done


def seconds_of(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def plain_script(documents):
    """The seconds that `plain.py` takes for a file of JSON Lines."""
    files, script = locate(ENGLISH_MODEL, Progress()), Path(__file__).with_name("plain.py")
    return timed([sys.executable, script, files.network, files.tokenizer, documents])[0]


class Scratch:
    def __init__(self, folder, python=sys.executable):
        self.folder, self.python = folder, python
        self.home = folder / ".graphcat"

    def command(self, *words):
        return [self.python, "-m", "graphcat", "--home", self.home, *words]

    def __call__(self, *words):
        """Run a command, and return the seconds that it took."""
        seconds, self.last = timed(self.command(*words), cwd=self.folder)
        return seconds

    def rows(self, *words):
        self(*words, "--format", "jsonl")
        return [json.loads(line) for line in self.last.stdout.split("\n") if line]

    def server(self):
        return psutil.Process(json.loads((self.home / "neo4j" / "server.json").read_text())["pid"])

    def evaluate(self, gold):
        return self.rows("evaluate", gold)[0]


@contextmanager
def workspace(python=sys.executable, *, started=True):
    """An empty workspace. Unless its server is `started`, the first command starts it."""
    os.environ.pop("GRAPHCAT_URI", None)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Scratch(Path(folder), python)
        if started:
            scratch("db", "start")
        try:
            yield scratch
        finally:
            scratch("db", "stop")


def table(title, headings, rows):
    def line(cells):
        return (
            "| " + " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells) + " |"
        )

    lines = [line(headings), "|" + "---|" * len(headings), *map(line, rows)]
    print(f"\n### {title}\n", *lines, sep="\n", flush=True)


def with_mean(rows):
    columns = list(zip(*rows, strict=True))[1:]
    return [*rows, ["**mean**", *(float(sum(column) / len(column)) for column in columns)]]


def calibration_error(tags, gold, taxonomy):
    """The mean gap between the best tag's confidence and how often it is right, over ten bins."""
    best = [(t[0], labels) for t, labels in zip(tags, gold, strict=True) if t]
    gaps = [0.0] * 10
    for tag, labels in best:
        is_right = tag.id in taxonomy.with_ancestors(labels)
        gaps[min(9, int(10 * tag.confidence))] += tag.confidence - is_right
    return sum(map(abs, gaps)) / len(best)
