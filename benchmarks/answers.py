"""What descriptions and answers add on the nine described sets. Gold labels stand in for a person.

`review` chooses from the first half of each set, and the second half is scored.
"""

import copy
import json
import random
import time
from collections import Counter
from statistics import fmean, median

import numpy as np
import sets
import taggers
from harness import arguments, calibration_error, table, timed, with_mean
from sklearn.linear_model import LogisticRegression

from graphcat.arguments import as_documents
from graphcat.evaluation.estimates import Checked, estimate, is_right
from graphcat.evaluation.measures import Outcome, measure

ROUNDS = (25, 50, 100, 150, 200)
SEVERAL_LABELS = ("imdb-genres", "18f-blog", "nhs-feedback")
SETFIT_SETS = ("banking77", "nhs-feedback", "stackoverflow")
SETFIT = """
import json, sys, tempfile, time
from datasets import Dataset
from setfit import SetFitModel, Trainer, TrainingArguments
texts, labels, others = json.load(sys.stdin)
model = SetFitModel.from_pretrained("sentence-transformers/all-MiniLM-L6-v2")
started = time.process_time()
quiet = {"report_to": "none", "save_strategy": "no"}
settings = TrainingArguments(tempfile.mkdtemp(), num_iterations=5, **quiet)
Trainer(model, settings, Dataset.from_dict({"text": texts, "label": labels})).train()
print(json.dumps([time.process_time() - started, [str(label) for label in model.predict(others)]]))
"""


class Trial:
    def __init__(self, data, name, *, described=False):
        self.task, self.records = sets.whole(data, name), sets.documents(data, name)
        taxonomy = data / name / "described.csv" if described else self.task.paths
        self.untaught = taggers.fitted(taxonomy, self.records)
        self.taxonomy, self.half = self.untaught.model_.taxonomy, len(self.records) // 2
        self.scored = self.task.part(name, range(self.half, len(self.records)))

    def taught(self, rows, tagger=None):
        texts, labels = [self.records[r] for r in rows], [self.task.gold[r] for r in rows]
        return copy.copy(tagger or self.untaught).teach(texts, labels)

    def reviewed(self):
        """The answered rows and the Tagger, by the number of answers."""
        rows, tagger, found = [], self.untaught, {}
        for count in ROUNDS:
            asked = tagger.review(self.records[: self.half], count - len(rows))
            rows, tagger = rows + asked, self.taught(asked, tagger)
            found[count] = rows, tagger
        return found

    def accuracy(self, tagger):
        return self.scored.accuracy(tagger.predict(self.records[self.half :]))

    def honesty(self, tagger):
        """The calibration error, micro-F1, and tags for a document."""
        tags, gold = tagger.tag(self.records[self.half :]), self.scored.gold
        outcomes = [
            Outcome(g, [tag.id for tag in t], None) for g, t in zip(gold, tags, strict=True)
        ]
        f1 = measure(outcomes, self.taxonomy).micro.f1
        return calibration_error(tags, gold, self.taxonomy), f1, fmean(map(len, tags))

    def logistic(self, rows):
        """On the same embeddings and answers. Returns the accuracy and the seconds."""
        vectors = self.untaught.batch(as_documents(self.records), whole=True).embeddings
        pairs = [(row, label) for row in rows for label in self.task.gold[row]]
        started = time.process_time()
        model = LogisticRegression(C=100, max_iter=1000)
        model.fit(vectors[[row for row, _ in pairs]], [label for _, label in pairs])
        seconds = time.process_time() - started
        return self.scored.accuracy(model.predict(vectors[self.half :])), seconds

    def setfit(self, rows, python):
        texts = [f"{r.get('title', '')} {r['text']}".strip() for r in self.records]
        given = [[texts[r] for r in rows], [self.task.gold[r][0] for r in rows], texts[self.half :]]
        printed = timed([python, "-c", SETFIT], input=json.dumps(given))[1].stdout
        seconds, guesses = json.loads(printed.splitlines()[-1])
        return self.scored.accuracy(guesses), seconds

    def one_more(self, rows, tagger):
        """The median seconds to learn one more answer."""
        seconds = []
        for row in [row for row in range(self.half) if row not in rows][:9] or rows[:9]:
            started = time.process_time()
            self.taught([row], tagger)
            seconds.append(time.process_time() - started)
        return median(seconds)

    def coverage(self, seed):
        """From 100 random answers: whether each interval holds the true figure."""
        rows = random.Random(seed).sample(self.task.rows, 100)
        tagger, taxonomy, gold = self.taught(rows), self.taxonomy, self.task.gold
        batch = tagger.batch(as_documents([self.records[row] for row in rows]))
        sample = [
            Checked(
                "", gold[r], d.guess, list(d.tags), is_right(d.guess, d.tags, gold[r], taxonomy)
            )
            for r, d in zip(
                rows, tagger.model_.method.left_out(batch, taxonomy, tagger.limits), strict=True
            )
        ]
        others = sorted(set(self.task.rows) - set(rows))
        decisions = tagger.decide(tagger.batch(as_documents([self.records[r] for r in others])))
        tagged = Counter(id for d in decisions for id in taxonomy.with_ancestors(d.tags))
        found = estimate(sample, [gold[row] for row in rows], tagged, len(others), taxonomy)
        pairs = zip(decisions, others, strict=True)
        accuracy = fmean(is_right(d.guess, d.tags, gold[row], taxonomy) for d, row in pairs)
        true = Counter(id for labels in gold for id in taxonomy.with_ancestors(labels))
        shares = {
            id: (true[id] / len(gold), found.shares[taxonomy.path[id]]) for id in taxonomy.ids
        }
        holds = {id: s.low - 1e-5 <= share <= s.high + 1e-5 for id, (share, s) in shares.items()}
        largest = [id for id, _ in true.most_common(5)]
        return (
            found.accuracy.low <= accuracy <= found.accuracy.high,
            fmean(holds.values()),
            fmean(holds[id] for id in largest),
            fmean(shares[id][1].high - shares[id][1].low for id in largest),
        )


def main():
    parser = arguments(__doc__, "answers", "intervals")
    parser.add_argument("--setfit", metavar="PYTHON", help="a Python that has setfit")
    parser.add_argument("--draws", type=int, default=30)
    given = parser.parse_args()
    accuracy, honesty, peers, intervals = [], [], [], []
    for name in sets.NINE:
        plain = Trial(given.data, name)
        if "intervals" in given.only:
            draws = [plain.coverage(seed) for seed in range(given.draws)]
            intervals.append([name, *np.mean(draws, axis=0).tolist()])
        if "answers" not in given.only:
            continue
        described, steps = Trial(given.data, name, described=True), plain.reviewed()
        rows, tagger = steps[200]
        at_random = plain.taught(random.Random(0).sample(range(plain.half), 200))
        whole = described.task.accuracy(described.untaught.predict(described.records))
        logistic, seconds = plain.logistic(rows)
        ours = map(plain.accuracy, (plain.untaught, steps[50][1], tagger, at_random))
        accuracy.append(
            [name, *ours, logistic, whole, described.accuracy(described.reviewed()[200][1])]
        )
        honesty.append([name, *plain.honesty(tagger), fmean(map(len, plain.scored.gold))])
        if name in SETFIT_SETS:
            setfit = plain.setfit(rows, given.setfit) if given.setfit else ("", "")
            ours = plain.accuracy(tagger), plain.one_more(rows, tagger)
            peers.append([name, *ours, logistic, seconds, *setfit])
    if accuracy:
        answered = ["No answers", "50", "200", "200 at random", "Logistic regression, 200"]
        table(
            "Top-1 accuracy", ["Set", *answered, "Described", "Described, 200"], with_mean(accuracy)
        )
        headings = ["Set", "Calibration error", "Micro-F1", "Tags a document", "Labels a document"]
        table("After 200 answers", headings, with_mean(honesty))
        several = fmean(row[2] for row in honesty if row[0] in SEVERAL_LABELS)
        print(f"\nMicro-F1 on the three sets with several labels: {several:.3f}")
        pairs = [
            h for who in ("graphcat", "Logistic regression", "SetFit") for h in (who, "CPU seconds")
        ]
        table("The same 200 answers, and the time to learn one more", ["Set", *pairs], peers)
    if intervals:
        headings = ["Set", "Accuracy", "Every share", "The five largest shares", "Their width"]
        table("95% intervals that hold the true figure", headings, with_mean(intervals))


if __name__ == "__main__":
    main()
