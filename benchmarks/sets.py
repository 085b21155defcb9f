"""The labelled sets, and the second suite that is derived from them."""

import gzip
import json
import random
from dataclasses import dataclass
from pathlib import Path

NAMES = ["agnews", "newsgroups", "newsgroups-5", "dmoz", "reuters", "arxiv", "wos"]
# The work sets resemble what users bring. The first nine also have a `described.csv`.
NINE = [
    *("banking77", "cfpb", "nhs-feedback", "congress-bills", "cuad-clauses", "flipkart"),
    *("imdb-genres", "18f-blog", "stackoverflow"),
]
WORK = [*NINE, "inspec", "gnad-de", "thucnews-zh"]


@dataclass
class Task:
    name: str
    base: str  # the set that the documents come from
    paths: list[str]
    rows: list[int]  # which of its documents
    gold: list[list[str]]

    @property
    def leaves(self):
        return [p for p in self.paths if not any(q.startswith(p + " > ") for q in self.paths)]

    def accuracy(self, guesses):
        return sum(g in gold for g, gold in zip(guesses, self.gold, strict=True)) / len(self.gold)

    def part(self, name, places):
        rows, gold = [self.rows[i] for i in places], [self.gold[i] for i in places]
        return Task(name, self.base, self.paths, rows, gold)


def read_lines(path):
    with (gzip.open if str(path).endswith(".gz") else open)(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def write_lines(path, records):
    Path(path).write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def documents(data, name):
    return read_lines(Path(data, name, "documents.jsonl.gz"))


def whole(data, name):
    labels = {row["id"]: row["labels"] for row in read_lines(Path(data, name, "gold.jsonl"))}
    gold = [labels[document["id"]] for document in documents(data, name)]
    paths = Path(data, name, "taxonomy.txt").read_text("utf-8").splitlines()
    return Task(name, name, paths, list(range(len(gold))), gold)


def sample(task, size, seed):
    places = sorted(random.Random(seed).sample(range(len(task.rows)), size))
    return task.part(f"{task.name}, {size} documents, draw {seed}", places)


def top_level(task):
    gold = [sorted({label.split(" > ")[0] for label in labels}) for labels in task.gold]
    paths = [path for path in task.paths if " > " not in path]
    return Task(f"{task.name}, top level", task.base, paths, task.rows, gold)


def branches(task):
    """Each top-level branch of three or more leaves and 100 or more documents, on its own."""
    for top in (path + " > " for path in task.paths if " > " not in path):
        paths = [path.removeprefix(top) for path in task.paths if path.startswith(top)]
        gold = [[g.removeprefix(top) for g in labels if g.startswith(top)] for labels in task.gold]
        rows = [row for row in task.rows if gold[row]]
        branch = Task(f"{task.name}, {top[:-3]}", task.base, paths, rows, [gold[r] for r in rows])
        if len(branch.leaves) >= 3 and len(rows) >= 100:
            yield branch


def second_suite(tasks):
    nested = [task for task in tasks if len(task.leaves) < len(task.paths)]
    return {
        "top levels": [top_level(task) for task in nested],
        "single branches": [branch for task in nested for branch in branches(task)],
        "three documents a category": [
            sample(task, 3 * len(task.leaves), seed) for task in nested for seed in range(3)
        ],
    }
