"""Chen and Lin's experiments, and how much four keywords say about a document."""

import random
from functools import partial
from itertools import product
from statistics import fmean

import numpy as np
import peers
import sets
from harness import arguments, table, workspace
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import KFold, cross_val_score
from sklearn.naive_bayes import MultinomialNB

from graphcat import KeywordOptions
from graphcat.keywords.lexicon import Lexicon
from graphcat.keywords.purity import PURE, purities
from graphcat.steps.keywording import Keyworder
from graphcat.text.vectors import heaviest, inverse_frequency, tfidf, unit

GROUPS = ["Computer Science", "Mathematics", "Physics", "Quantitative Biology"]
VARIANTS = list(product(("gcd", "agcd"), ("spread", "closest")))
DRAWS = 5


def predictiveness(keywords, task):
    """Naive Bayes on the keywords and their words alone, over five folds."""
    bags = CountVectorizer(analyzer=lambda ks: [w for k in ks for w in {k, *k.lower().split()}])
    labels, folds = [gold[0] for gold in task.gold], KFold(5)
    return cross_val_score(
        MultinomialNB(alpha=0.05), bags.fit_transform(keywords), labels, cv=folds
    ).mean()


def keyword_quality(data):
    choices = [KeywordOptions(*variant) for variant in VARIANTS]
    choices += [KeywordOptions(edge_share=share) for share in (0.3, 0.5, 1.0)]
    names, columns = ["newsgroups", "arxiv", "reuters"], []
    for name in names:
        task, index = sets.whole(data, name), peers.collection_of(sets.documents(data, name)).index
        lexicon = Lexicon.of(index, "en")
        found = [
            Keyworder("", lexicon, "en", options, None).sequences(index) for options in choices
        ]
        top = heaviest(tfidf(index.counts, inverse_frequency(index.holding, len(index))), 4)
        found.append(
            [[index.terms[t] for t in row] for row in np.split(top.indices, top.indptr[1:-1])]
        )
        columns.append([float(predictiveness(keywords, task)) for keywords in found])
    labels = [f"{c.distance}, {c.edges}, {c.edge_share}" for c in choices] + [
        "Top four tf-idf terms"
    ]
    table(
        "The gold category from four keywords",
        ["Keywords", *names],
        zip(labels, *columns, strict=True),
    )


def balanced(task, seed):
    tops = [{label.split(" > ")[0] for label in gold} & set(GROUPS) for gold in task.gold]
    pools = [[row for row in task.rows if tops[row] == {group}] for group in GROUPS]
    chance = random.Random(seed)
    return [chance.sample(pool, min(map(len, pools))) for pool in pools]


def by_cosine(bags, draw, examples):
    """The paper's baselines: cosine to the summed word counts of a class's examples."""
    counts = CountVectorizer(analyzer=lambda bag: bag).fit_transform(bags)
    classes = np.vstack([np.asarray(counts[rows[:examples]].sum(axis=0)) for rows in draw])
    scores = [counts[rows[examples:]] @ unit(classes).T for rows in draw]
    right = [fmean((s.argmax(axis=1) == i) & s.any(axis=1)) for i, s in enumerate(scores)]
    return [*right, fmean(right), (classes > 0).sum(axis=1).mean()]


def by_sequence(graphcat, flags, ids, draw, examples):
    given = [
        {"id": ids[r], "labels": [g]}
        for g, rows in zip(GROUPS, draw, strict=True)
        for r in rows[:examples]
    ]
    file = sets.write_lines(graphcat.folder / "examples.jsonl", given)
    graphcat("classify", "--method", "sequence", "--examples", file, *flags)
    bases = [line for line in graphcat.last.stderr.split("\n") if line.startswith("Base for")]
    words = sum(len(base.split(": ", 1)[1].split(" (from")[0].split(", ")) for base in bases)
    found = graphcat.rows(
        "query", "MATCH (d:Document)-[:GUESS]->(c) RETURN d.id AS id, c.id AS guess"
    )
    guess = {row["id"]: row["guess"] for row in found}
    right = [
        fmean(guess.get(ids[r]) == g for r in rows[examples:])
        for g, rows in zip(GROUPS, draw, strict=True)
    ]
    return [*right, fmean(right), words / len(GROUPS)]


def classification(data):
    task, records = sets.whole(data, "arxiv"), sets.documents(data, "arxiv")
    ids, source = [record["id"] for record in records], peers.collection_of(records)
    draws, pure, results = [balanced(task, seed) for seed in range(DRAWS)], [], {1: [], 10: []}

    def add(name, score):
        for examples, rows in results.items():
            *means, size = np.mean([score(draw, examples) for draw in draws], axis=0).tolist()
            rows.append([name, *means, round(size)])

    with workspace() as graphcat:
        (graphcat.folder / "groups.txt").write_text("\n".join(GROUPS))
        graphcat("taxonomy", "add", "groups.txt")
        graphcat("ingest", data / "arxiv" / "documents.jsonl.gz")
        for distance, edges in VARIANTS:
            name, flags = f"{distance}, {edges}", ["--distance", distance, "--edges", edges]
            stored = {row["id"]: row for row in graphcat.rows("keywords", *flags)}
            sequences = [[tuple(stored[ids[row]]["sequence"]) for row in rows] for rows in draws[0]]
            pure.append([name, *(fmean(p >= PURE for p in purities(s, source)) for s in sequences)])
            add(name, partial(by_sequence, graphcat, flags, ids))
    add(
        "GCD+Cosine",
        partial(by_cosine, [stored[id]["sequence"] + stored[id]["others"] for id in ids]),
    )
    terms = [source.index.term_counts(row) for row in task.rows]
    add(
        "All+Cosine",
        partial(by_cosine, [[t for t, n in bag.items() for _ in range(n)] for bag in terms]),
    )
    table("Share of pure sequences", ["Variant", *GROUPS], pure)
    for examples, rows in results.items():
        table(
            f"Accuracy with {examples} a class", ["Method", *GROUPS, "Mean", "Words a class"], rows
        )


def main():
    given = arguments(__doc__, "keywords", "classes").parse_args()
    if "keywords" in given.only:
        keyword_quality(given.data)
    if "classes" in given.only:
        classification(given.data)


if __name__ == "__main__":
    main()
