"""Accuracy, honesty of tags and the worth of corrections, beside the peers."""

import random
from statistics import fmean

import numpy as np
import peers
import sets
import taggers
from harness import arguments, table, with_mean, workspace

from graphcat.evaluation.measures import Outcome, measure

REVIEWED = 50
DRAWS = {20: 6, 200: 2, 1000: 1}


def exported(graphcat, records):
    by_id = {row["id"]: row for row in graphcat.rows("export")}
    return [by_id[record["id"]] for record in records]


def honesty(task, rows, evaluation):
    taxonomy = peers.taxonomy_of(task)
    pairs = list(zip(rows, task.gold, strict=True))
    always = [Outcome(gold, [r["guess"]] if r["guess"] else [], r["guess"]) for r, gold in pairs]
    tags = [
        (tag["confidence"], tag["id"] in taxonomy.with_ancestors(gold))
        for row, gold in pairs
        for tag in row["tags"]
    ]
    sure = [right for confidence, right in tags if confidence >= 0.8]
    f1s = [evaluation["micro"]["f1"], measure(always, taxonomy).micro.f1]
    return [*f1s, len(sure) / len(tags), fmean(sure), evaluation["untagged"] / len(rows)]


def gains(task, records):
    """What each choice of corrections adds to the accuracy on the other documents."""
    before = taggers.fitted(task.paths, records).predict(records)
    order = random.Random(0).sample(task.rows, len(task.rows))
    errors = [row for row in order if before[row] not in task.gold[row]]
    choices = [
        [row for leaf in task.leaves for row in [r for r in pool if task.gold[r][0] == leaf][:5]]
        for pool in (order, errors)
    ]
    for chosen in (*choices, order[:REVIEWED]):
        tagger = taggers.fitted(task.paths, records)
        tagger.teach([records[row] for row in chosen], [task.gold[row] for row in chosen])
        after = tagger.predict(records)
        others = task.part("", sorted({*order} - {*chosen}))
        old, new = (
            others.accuracy([guesses[i] for i in others.rows]) for guesses in (before, after)
        )
        yield new - old


def off_topic(graphcat, data):
    strangers = sets.documents(data, "arxiv")[:500]
    graphcat("ingest", sets.write_lines(graphcat.folder / "strangers.jsonl", strangers))
    graphcat("classify", "--no-keywords")
    return fmean(not row["tags"] for row in exported(graphcat, strangers))


def one_set(data, task, records, parts, results):
    """Through the commands. Returns the stored embeddings."""
    folder = data / task.name
    gold = folder / "gold.jsonl"
    with workspace() as graphcat:
        graphcat("taxonomy", "add", folder / "taxonomy.txt")
        graphcat("ingest", folder / "documents.jsonl.gz")
        found = {}
        for method in ("flat", "levelwise", "adaptive"):
            graphcat("classify", "--method", method, "--no-keywords")
            found[method] = graphcat.evaluate(gold)
        rows = exported(graphcat, records)
        vectors, collection = peers.embed_documents(records), peers.collection_of(records)
        others = [peers.minilm(task, vectors), peers.prototype(task, vectors, collection)]
        wetzker = [found["flat"]["accuracy"], found["levelwise"]["micro"]["f1"]]
        ours = found["adaptive"]["accuracy"]
        results["accuracy"].append([task.name, *wetzker, *map(task.accuracy, others), ours])
        results["honesty"].append([task.name, *honesty(task, rows, found["adaptive"])])
        stored = graphcat.rows("query", "MATCH (d:Document) RETURN d.id AS id, d.embedding AS v")
        if task.name == "reuters":
            results["off topic"] = off_topic(graphcat, data)
    by_id = {row["id"]: row["v"] for row in stored}
    own = np.array([by_id[record["id"]] for record in records], np.float32)
    if "corrections" in parts:
        results["gains"].append([task.name, *gains(task, records)])
    return own


def derived(task, records, ours, theirs):
    chosen = [records[row] for row in task.rows]
    collection = peers.collection_of(chosen)
    guesses = (
        peers.minilm(task, theirs[task.rows]),
        peers.prototype(task, theirs[task.rows], collection),
        taggers.fitted(task.paths, chosen).predict(chosen),
    )
    return list(map(task.accuracy, guesses))


def main():
    given = arguments(__doc__, "sets", "corrections", "suite").parse_args()
    tasks = [sets.whole(given.data, name) for name in sets.NAMES]
    records = {name: sets.documents(given.data, name) for name in sets.NAMES}
    results = {"accuracy": [], "honesty": [], "gains": []}
    ours = {t.name: one_set(given.data, t, records[t.name], given.only, results) for t in tasks}
    methods = ["MiniLM", "Prototype", "adaptive"]
    table(
        "Top-1 accuracy",
        ["Set", "flat", "levelwise (micro-F1)", *methods],
        with_mean(results["accuracy"]),
    )
    headings = [
        "Set",
        "Micro-F1",
        "Always the guess",
        "Tags at 0.8 or more",
        "Of those, right",
        "Untagged",
    ]
    table("Tags", headings, with_mean(results["honesty"]))
    print(f"\nUntagged, of 500 arxiv documents mixed into reuters: {results['off topic']:.3f}")
    if results["gains"]:
        headings = [
            "Five a category",
            "Five errors a category",
            f"{REVIEWED} at random",
        ]
        table("Gain from corrections", ["Set", *headings], with_mean(results["gains"]))
    if "suite" in given.only:
        theirs = {name: peers.embed_documents(records[name]) for name in sets.NAMES}
        groups = sets.second_suite(tasks) | {
            f"samples of {size}": [
                sets.sample(t, size, seed) for t in tasks for seed in range(draws)
            ]
            for size, draws in DRAWS.items()
        }
        rows = []
        for name, group in groups.items():
            found = [derived(t, records[t.base], ours[t.base], theirs[t.base]) for t in group]
            rows.append([name, len(group), *np.mean(found, axis=0).tolist()])
        table("Second suite, and samples", ["Tasks", "Number", *methods], rows)


if __name__ == "__main__":
    main()
