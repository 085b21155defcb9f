"""Wetzker's experiments with Wikipedia as the search engine, and whether it helps `adaptive`."""

import json
from pathlib import Path
from statistics import fmean

import matplotlib.pyplot as plt
import peers
import requests
import sets
import taggers
from harness import arguments, table, workspace

PAGES = (10, 20, 50, 100)
ALPHAS = (-0.5, 0, 0.2, 0.5, 1, "inf")
TOPS = (1, 2, 3, 5)
MEASURES = [(mean, m) for mean in ("micro", "macro") for m in ("precision", "recall", "f1")]
HEADINGS = [" ".join(measure) for measure in MEASURES]


def articles(data):
    return [a for file in sorted((data / "wikipedia").iterdir()) for a in sets.read_lines(file)]


def fill_index(url, records):
    """Creates the index, unless it exists."""
    if requests.head(url, timeout=30).ok:
        return
    english = {"type": "text", "analyzer": "english"}
    mappings = {"properties": {"title": english, "text": english}}
    requests.put(url, json={"mappings": mappings}, timeout=60).raise_for_status()
    for start in range(0, len(records), 5000):
        lines = [
            json.dumps(line) for r in records[start : start + 5000] for line in ({"index": {}}, r)
        ]
        headers = {"Content-Type": "application/x-ndjson"}
        answer = requests.post(
            f"{url}/_bulk", "\n".join(lines) + "\n", headers=headers, timeout=300
        )
        assert not answer.json()["errors"]
    requests.post(f"{url}/_refresh", timeout=300).raise_for_status()


def measured(graphcat, folder, source, *flags):
    graphcat("classify", "--no-keywords", "--source", source, *flags)
    found = graphcat.evaluate(folder / "gold.jsonl")
    return [found[mean][measure] for mean, measure in MEASURES]


def load(graphcat, folder):
    graphcat("taxonomy", "add", folder / "taxonomy.txt")
    graphcat("ingest", folder / "documents.jsonl.gz")


def dmoz(graphcat, given):
    folder, methods = given.data / "dmoz", ("flat", "levelwise")
    load(graphcat, folder)
    runs = [("corpus", given.data / "wikipedia", pages) for pages in PAGES]
    if given.opensearch:
        fill_index(given.opensearch, articles(given.data))
        runs.append(("OpenSearch", f"opensearch:{given.opensearch}", 20))
    rows = [
        [
            method,
            name,
            pages,
            *measured(graphcat, folder, source, "--method", method, "--pages", pages),
        ]
        for name, source, pages in runs
        for method in methods
    ]
    table("dmoz, by the number of pages", ["Method", "Source", "Pages", *HEADINGS], rows)
    figure, plots = plt.subplots(1, 2, figsize=(9, 3.4), layout="constrained")
    for plot, mean, column in zip(plots, ("micro", "macro"), (5, 8), strict=True):
        for method in methods:
            plot.plot(
                PAGES, [r[column] for r in rows if r[:2] == [method, "corpus"]], "o-", label=method
            )
        plot.set(xlabel="pages a category", ylabel=f"{mean}-F1", xticks=PAGES)
    plots[0].legend()
    figure.savefig(given.plots / "dmoz.png", dpi=90)


def reuters(graphcat, given):
    folder, source = given.data / "reuters", given.data / "wikipedia"
    load(graphcat, folder)
    runs = [("levelwise", "--alpha", a) for a in ALPHAS] + [("flat", "--top", top) for top in TOPS]
    rows = [
        [
            method,
            f"{flag} {value}",
            *measured(graphcat, folder, source, "--method", method, flag, value),
        ]
        for method, flag, value in runs
    ]
    table("reuters, by the number of tags", ["Method", "Setting", *HEADINGS], rows)
    figure, plots = plt.subplots(1, 2, figsize=(9, 3.4), layout="constrained", sharey=True)
    for plot, method in zip(plots, ("levelwise", "flat"), strict=True):
        own = [row for row in rows if row[0] == method]
        for column in (2, 3, 5, 6):
            plot.plot(
                [r[1].split()[1] for r in own],
                [r[column] for r in own],
                "o-",
                label=HEADINGS[column - 2],
            )
        plot.set(title=method, xlabel=own[0][1].split()[0])
    plots[1].legend()
    figure.savefig(given.plots / "reuters.png", dpi=90)


def small_collections(data):
    corpus, rows = peers.collection_of(articles(data)), []
    for size, draws in ((20, 6), (200, 2)):
        scores = []
        for name in sets.NAMES:
            whole, records = sets.whole(data, name), sets.documents(data, name)
            for task in (sets.sample(whole, size, seed) for seed in range(draws)):
                chosen = [records[row] for row in task.rows]
                both = [taggers.fitted(task.paths, chosen, source=s) for s in (None, corpus)]
                scores.append([task.accuracy(tagger.predict(chosen)) for tagger in both])
        rows.append([size, *map(fmean, zip(*scores, strict=True))])
    table("adaptive on small samples", ["Documents", "The collection", "Wikipedia corpus"], rows)


def main():
    parser = arguments(__doc__, "dmoz", "reuters", "samples")
    parser.add_argument("--opensearch", metavar="URL", help="an index, which is filled if missing")
    parser.add_argument("--plots", type=Path, default=Path(__file__).parents[1] / "docs" / "images")
    given = parser.parse_args()
    for experiment in (dmoz, reuters):
        if experiment.__name__ in given.only:
            with workspace() as graphcat:
                experiment(graphcat, given)
    if "samples" in given.only:
        small_collections(given.data)


if __name__ == "__main__":
    main()
