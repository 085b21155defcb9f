"""Hides each of a set's four largest categories in turn, and looks for it among five proposals.

It is found if one of them has ten documents or more, and most of those are the hidden ones.
"""

import json
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import peers
import sets
import taggers
from harness import arguments, table, timed

from graphcat.corpus.vectors import unit
from graphcat.discovery.clusters import SAMPLE, missing_topics
from graphcat.keywords.candidates import Candidates
from graphcat.keywords.lexicon import Lexicon
from graphcat.methods.adaptive.names import name_vectors
from graphcat.taxonomy.reading import as_taxonomy

UNSEEN = ("dmoz", "reuters", "wos")  # the method was chosen without these
BERTOPIC = """
import json, sys, numpy
from bertopic import BERTopic
from umap import UMAP
usual = dict(n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine", random_state=0)
def topics(texts, file):
    return BERTopic(umap_model=UMAP(**usual)).fit_transform(texts, numpy.load(file))[0]
print(json.dumps([list(map(int, topics(*given))) for given in json.load(sys.stdin)]))
"""


class Trial:
    def __init__(self, data, name):
        self.name, self.task, records = name, sets.whole(data, name), sets.documents(data, name)
        tagger, source = taggers.fitted(self.task.paths, records), peers.collection_of(records)
        sample, row = (
            tagger.model_.method.sample,
            {key: row for row, key in enumerate(source.hashes)},
        )
        kept = sorted(sample.hashes)[:SAMPLE]  # distinct, and less the non-answers
        self.rows, self.embed = [row[key] for key in kept], tagger.encoder_.names
        self.vectors = sample.embeddings[[sample.row[key] for key in kept]]
        found = Candidates(Lexicon.of(source), "en").of_each(source.index.select(self.rows))
        self.keywords = [{c.key: c.weight for c in group} for group in found]
        self.texts = [f"{records[r].get('title', '')} {records[r]['text']}" for r in self.rows]

    def found(self, propose):
        """For how many of the four. `propose` takes the remaining names' vectors."""
        sizes = Counter(label for labels in self.task.gold for label in labels)
        times = 0
        for hidden in sorted(self.task.leaves, key=lambda path: -sizes[path])[:4]:
            taxonomy = as_taxonomy([path for path in self.task.paths if path != hidden])
            leaves = [
                id
                for id in taxonomy.ids
                if not (taxonomy.children[id] or taxonomy.is_catch_all(id))
            ]
            is_hidden = np.array([hidden in self.task.gold[row] for row in self.rows])
            groups = propose(name_vectors(taxonomy, leaves, self.embed))[:5]
            times += any(len(group) >= 10 and is_hidden[group].mean() > 0.5 for group in groups)
        return times

    def ours(self):
        return self.found(lambda names: missing_topics(self.vectors, self.keywords, names, 5))

    def of_clusters(self, topics):
        """The largest clusters; and those whose tightness most exceeds their best name's cosine."""
        groups = [
            np.flatnonzero(np.array(topics) == t)
            for t, _ in Counter(topics).most_common()
            if t >= 0
        ]
        texts = unit(self.vectors - self.vectors.mean(axis=0))

        def by_lead(names):
            apart, centres = (
                unit(names - names.mean(axis=0)),
                [texts[g].mean(axis=0) for g in groups],
            )
            leads = [np.linalg.norm(centre) - (apart @ centre).max() for centre in centres]
            return [groups[at] for at in np.argsort(leads)[::-1]]

        return [self.found(lambda names: groups), self.found(by_lead)]


def bertopic(python, trials):
    """With its default settings, on graphcat's embeddings."""
    with tempfile.TemporaryDirectory() as folder:
        for trial in trials:
            np.save(Path(folder, trial.name), trial.vectors)
        given = [[trial.texts, f"{folder}/{trial.name}.npy"] for trial in trials]
        return json.loads(timed([python, "-c", BERTOPIC], input=json.dumps(given))[1].stdout)


def main():
    parser = arguments(__doc__, *sets.NINE, *UNSEEN)
    parser.add_argument("--bertopic", metavar="PYTHON", help="a Python that has bertopic")
    given = parser.parse_args()
    trials = [Trial(given.data, name) for name in given.only]
    rows, headings = [[trial.name, trial.ours()] for trial in trials], ["Set", "graphcat"]
    if given.bertopic:
        headings += ["BERTopic, largest", "BERTopic, least like a name"]
        for row, trial, topics in zip(rows, trials, bertopic(given.bertopic, trials), strict=True):
            row += trial.of_clusters(topics)
    for title, names in (("The nine sets", sets.NINE), ("Sets that were not tuned on", UNSEEN)):
        if part := [row for row in rows if row[0] in names]:
            shares = [sum(column) / (4 * len(part)) for column in list(zip(*part, strict=True))[1:]]
            table(
                f"{title}: hidden categories found, of four",
                headings,
                [*part, ["**share**", *shares]],
            )


if __name__ == "__main__":
    main()
