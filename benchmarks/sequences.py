"""Chen and Lin's experiments, and how much four keywords say about a document."""

import random
from dataclasses import replace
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
from graphcat.corpus.vectors import heaviest, inverse_frequency, tfidf, unit
from graphcat.decision import Limits
from graphcat.keywords.extractor import KeywordExtractor
from graphcat.keywords.lexicon import Lexicon
from graphcat.keywords.purity import PURE, purities
from graphcat.methods.base import Batch
from graphcat.methods.chen_lin import NearestSequence, choose_bases
from graphcat.taxonomy import Category, Taxonomy

GROUPS = ["Computer Science", "Mathematics", "Physics", "Quantitative Biology"]
VARIANTS = list(product(("gcd", "agcd"), ("spread", "closest")))
TAXONOMY = Taxonomy("groups", [Category(group, group) for group in GROUPS])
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
        task, source = sets.whole(data, name), peers.collection_of(sets.documents(data, name))
        index, lexicon = source.index, Lexicon.of(source)
        found = [KeywordExtractor(lexicon, "en", options).sequences(index) for options in choices]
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


def by_group(guess, draw, examples, words):
    right = [
        fmean(guess.get(r) == g for r in rows[examples:])
        for g, rows in zip(GROUPS, draw, strict=True)
    ]
    return [*right, fmean(right), words / len(GROUPS)]


def by_sequence(source, sequences, draw, examples):
    """In memory, from the same calls that `classify` makes."""
    given = {
        g: [source.ids[r] for r in rows[:examples]] for g, rows in zip(GROUPS, draw, strict=True)
    }
    bases = choose_bases(given, dict(zip(source.ids, sequences, strict=True)), source)
    rows = [row for group in draw for row in group]
    batch = Batch(
        rows, rows, source.index, None, [sequences[row] for row in rows], [set()] * len(rows)
    )
    decisions = NearestSequence(bases, source).decide(batch, TAXONOMY, Limits())
    guess = {row: decision.guess for row, decision in zip(rows, decisions, strict=True)}
    return by_group(guess, draw, examples, sum(len(base["keywords"]) for base in bases))


def by_command(graphcat, ids, draw, examples):
    given = [
        {"id": ids[r], "labels": [g]}
        for g, rows in zip(GROUPS, draw, strict=True)
        for r in rows[:examples]
    ]
    file = sets.write_lines(graphcat.folder / "examples.jsonl", given)
    graphcat("classify", "--method", "sequence", "--examples", file)
    guess = {row["id"]: row["guess"] for row in graphcat.rows("export")}
    return by_group(dict(enumerate(map(guess.get, ids))), draw, examples, 0)[:-1]


def classification(data):
    task, records = sets.whole(data, "arxiv"), sets.documents(data, "arxiv")
    order = sorted(task.rows, key=lambda row: records[row]["id"])  # as graphcat reads them
    records = [records[row] for row in order]
    task = replace(task, gold=[task.gold[row] for row in order])
    ids, source = [record["id"] for record in records], peers.collection_of(records)
    draws, pure, results = [balanced(task, seed) for seed in range(DRAWS)], [], {1: [], 10: []}

    def add(name, score):
        for examples, rows in results.items():
            *means, size = np.mean([score(draw, examples) for draw in draws], axis=0).tolist()
            rows.append([name, *means, round(size)])

    lexicon = Lexicon.of(source)
    for variant in VARIANTS:
        extractor = KeywordExtractor(lexicon, "en", KeywordOptions(*variant))
        sequences = list(map(tuple, extractor.sequences(source.index)))
        groups = [purities([sequences[row] for row in rows], source) for rows in draws[0]]
        pure.append([", ".join(variant), *(fmean(p >= PURE for p in group) for group in groups)])
        add(", ".join(variant), partial(by_sequence, source, sequences))
    with workspace() as graphcat:
        (graphcat.folder / "groups.txt").write_text("\n".join(GROUPS))
        graphcat("taxonomy", "add", "groups.txt")
        graphcat("ingest", data / "arxiv" / "documents.jsonl.gz")
        commanded = by_command(graphcat, ids, draws[0], 1)
        stored = {row["id"]: row["sequence"] + row["others"] for row in graphcat.rows("keywords")}
    default = KeywordExtractor(lexicon, "en", KeywordOptions()).sequences(source.index)
    assert commanded == by_sequence(source, default, draws[0], 1)[:-1], "the command disagrees"
    add("GCD+Cosine", partial(by_cosine, [stored[id] for id in ids]))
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
