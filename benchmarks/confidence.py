"""Fits the weights of the names-only confidence, and measures them with each set left out."""

import random
from statistics import fmean

import numpy as np
import sets
import taggers
from harness import arguments, table, with_mean
from sklearn.linear_model import LogisticRegression

from graphcat.arguments import as_documents


def signs_of(task, records, weight):
    """What the curve sees of each document, whether its guess is right, and how much it counts."""
    tagger = taggers.fitted(task.paths, records)
    method = tagger.model_.method
    texts, named, _, scores = method.names_only(
        tagger.batch(as_documents(records[:1000]), whole=True)
    )
    fits = method.confidence.fits(method.by_name.names, method.sample, texts, named, scores)
    right = [
        method.ids[guess] in gold
        for guess, gold in zip(scores.argmax(axis=1), task.gold, strict=False)
    ]
    return task.base, method.confidence.signs(texts, named, scores), np.array(right), fits, weight


def tasks_of(data, name):
    """The set, small samples of it, and the set with half of its categories missing."""
    task, records = sets.whole(data, name), sets.documents(data, name)
    weight = 1.0 if name in sets.WORK else 0.8
    yield signs_of(task, records, weight)
    for size, seed in ((20, 0), (20, 1), (200, 0)):
        part = sets.sample(task, size, seed)
        yield signs_of(part, [records[row] for row in part.rows], weight / 8)
    part = sets.sample(task, 400, 0)
    part.paths = random.Random(0).sample(task.leaves, len(task.leaves) // 2)
    yield signs_of(part, [records[row] for row in part.rows], weight / 8)


def fit(tasks):
    _, signs, right, fits, weights = zip(*tasks, strict=True)
    counts = np.concatenate([f * weight / len(f) for f, weight in zip(fits, weights, strict=True)])
    curve = LogisticRegression(C=100, fit_intercept=False, solver="newton-cholesky")
    return curve.fit(np.vstack(signs), np.concatenate(right), counts)


def main():
    data = arguments(__doc__, "all").parse_args().data
    tasks = [task for name in (*sets.WORK, *sets.NAMES) for task in tasks_of(data, name)]
    print("WEIGHTS =", fit(tasks).coef_[0].round(2).tolist())
    rows = []
    for name in sets.WORK:
        _, signs, right, fits, _ = next(task for task in tasks if task[0] == name)
        sure = fit([task for task in tasks if task[0] != name]).predict_proba(signs)[:, 1] * fits
        bins = (10 * sure).astype(int)
        rows.append(
            [
                name,
                float(np.abs(np.bincount(bins, sure - right)).sum() / len(sure)),
                fmean(sure),
                fmean(right),
            ]
        )
    headings = ["Set", "Calibration error of the guess", "Mean confidence", "Right"]
    table("Each set left out of the fit", headings, with_mean(rows))


if __name__ == "__main__":
    main()
