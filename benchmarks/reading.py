"""Ingesting many JSON files of one record each, beside as many text files."""

import argparse
import csv
import json
import random
from pathlib import Path
from statistics import median

from harness import table, workspace

ARTICLES = Path(__file__).parents[1] / "examples" / "articles.csv"
STAGES = ("New", "Unchanged", "All edited")
WORDS = 100  # a text


def records(count):
    with ARTICLES.open(encoding="utf-8") as stream:
        words = " ".join(row["text"] for row in csv.DictReader(stream)).split()
    chance = random.Random(0)
    return [
        {
            "id": f"T-{number}",
            "title": " ".join(chance.choices(words, k=5)),
            "text": " ".join(chance.choices(words, k=WORDS)),
            "created": f"2024-03-{number % 28 + 1:02}",
            "author": {"id": number % 50, "name": f"Agent {number % 50}"},
        }
        for number in range(count)
    ]


def write(folder, suffix, records, ending):
    folder.mkdir(exist_ok=True)
    for record in records:
        text = record["text"] + ending
        content = json.dumps(record | {"text": text}, indent=1) if suffix == "json" else text
        (folder / f"{record['id']}.{suffix}").write_text(content, "utf-8")


def stages(graphcat, suffix, records):
    """The seconds of each whole command, starting from an empty store."""
    graphcat("query", "MATCH (d:Document) DETACH DELETE d", "--write")
    for ending, fate in (("", "new"), ("", "unchanged"), (" That is all.", "changed")):
        write(graphcat.folder / suffix, suffix, records, ending)
        yield graphcat("ingest", suffix)
        assert f" {len(records):,} {fate}" in graphcat.last.stderr, graphcat.last.stderr


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=5000)
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    made, times = records(given.files), {"txt": [], "json": []}
    with workspace() as graphcat:
        for _ in range(given.runs + 1):
            for suffix, runs in times.items():
                runs.append(list(stages(graphcat, suffix, made)))
    # The first run only warms the server.
    text, as_json = ([median(s) for s in zip(*runs[1:], strict=True)] for runs in times.values())
    rows = [
        [stage, f"{plain:.1f} s", f"{other:.1f} s", f"{other / plain:.2f}"]
        for stage, plain, other in zip(STAGES, text, as_json, strict=True)
    ]
    table(f"`ingest` of {given.files:,} files", ["Files", "Text", "JSON", "Ratio"], rows)


if __name__ == "__main__":
    main()
