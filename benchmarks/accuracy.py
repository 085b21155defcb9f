"""Accuracy and honesty from the names alone, beside the peers."""

from statistics import fmean

import numpy as np
import peers
import sets
import taggers
from harness import arguments, calibration_error, table, with_mean, workspace

from graphcat import Tagger
from graphcat.arguments import as_documents

DRAWS = {20: 6, 200: 2, 1000: 1}


def nearest_name(tagger, task, records):
    """The leaf whose bare name is nearest, by graphcat's own vectors of the documents."""
    vectors = tagger.batch(as_documents(records), whole=True).embeddings
    leaves = task.leaves
    names = tagger.encoder_.names([path.split(" > ")[-1] for path in leaves])
    return [leaves[column] for column in (vectors @ names.T).argmax(axis=1)]


def names_alone(data, names, title, *, with_prototype):
    rows, sure, tags_in_all = [], [], 0
    for name in names:
        task, records = sets.whole(data, name), sets.documents(data, name)
        tagger = taggers.fitted(task.paths, records)
        tags, taxonomy = tagger.tag(records), tagger.model_.taxonomy
        guesses = [Tagger(task.paths, method="flat").fit(records).predict(records)]
        guesses.append(nearest_name(tagger, task, records))
        if with_prototype:
            inputs = peers.embed_documents(records), peers.collection_of(records)
            guesses.append(peers.prototype(task, *inputs))
        accuracies = map(task.accuracy, [*guesses, tagger.predict(records)])
        error = calibration_error(tags, task.gold, taxonomy)
        rows.append([name, *accuracies, error, fmean(not found for found in tags)])
        tags_in_all += sum(map(len, tags))
        sure += [
            tag.id in taxonomy.with_ancestors(gold)
            for found, gold in zip(tags, task.gold, strict=True)
            for tag in found
            if tag.confidence >= 0.8
        ]
    methods = ["flat", "Nearest name", *["Prototype"] * with_prototype, "adaptive"]
    table(title, ["Set", *methods, "Calibration error", "Untagged"], with_mean(rows))
    print(f"\nTags at 0.8 or more: {len(sure) / tags_in_all:.3f} of all; {fmean(sure):.3f} right")


def off_topic(data):
    task, strangers = sets.whole(data, "reuters"), sets.documents(data, "arxiv")[:500]
    tagger = taggers.fitted(task.paths, sets.documents(data, "reuters") + strangers)
    untagged = fmean(not tags for tags in tagger.tag(strangers))
    print(f"\nUntagged, of 500 arxiv documents mixed into reuters: {untagged:.3f}")


def other_shapes(data):
    tasks = [sets.whole(data, name) for name in sets.NAMES]
    records = {name: sets.documents(data, name) for name in sets.NAMES}
    groups = sets.second_suite(tasks) | {
        f"samples of {size}": [sets.sample(t, size, seed) for t in tasks for seed in range(draws)]
        for size, draws in DRAWS.items()
    }

    def accuracies(task):
        chosen = [records[task.base][row] for row in task.rows]
        tagger = taggers.fitted(task.paths, chosen, language="en")
        return list(
            map(task.accuracy, (nearest_name(tagger, task, chosen), tagger.predict(chosen)))
        )

    rows = [
        [name, len(group), *np.mean(list(map(accuracies, group)), axis=0).tolist()]
        for name, group in groups.items()
    ]
    table("Other shapes of task", ["Tasks", "Number", "Nearest name", "adaptive"], rows)


def by_command(data):
    """`levelwise` needs Neo4j. This also checks that the commands guess as the Tagger does."""
    rows = []
    for name in sets.NAMES:
        folder, records = data / name, sets.documents(data, name)
        with workspace() as graphcat:
            given = folder / "taxonomy.txt", folder / "documents.jsonl.gz", "--no-keywords"
            graphcat("run", *given, "--method", "levelwise")
            f1 = graphcat.evaluate(folder / "gold.jsonl")["micro"]["f1"]
            graphcat("run", *given)
            stored = {row["id"]: row["guess"] for row in graphcat.rows("export")}
        guesses = taggers.fitted(folder / "taxonomy.txt", records).predict(records)
        same = fmean(stored[r["id"]] == guess for r, guess in zip(records, guesses, strict=True))
        rows.append([name, f1, same])
    table("Through the commands", ["Set", "levelwise, micro-F1", "Same guesses"], with_mean(rows))


def main():
    given = arguments(__doc__, "work", "topics", "shapes", "commands").parse_args()
    if "work" in given.only:
        names_alone(given.data, sets.WORK, "The work sets", with_prototype=False)
    if "topics" in given.only:
        names_alone(given.data, sets.NAMES, "The topic sets", with_prototype=True)
        off_topic(given.data)
    if "shapes" in given.only:
        other_shapes(given.data)
    if "commands" in given.only:
        by_command(given.data)


if __name__ == "__main__":
    main()
