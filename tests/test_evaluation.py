import json
import random

import pytest
from conftest import write
from sklearn.metrics import accuracy_score, precision_recall_fscore_support
from sklearn.preprocessing import MultiLabelBinarizer

from graphcat.evaluation.measures import Outcome, measure
from graphcat.taxonomy.reading import read_taxonomy


@pytest.mark.parametrize("seed", range(5))
def test_measures_agree_with_scikit_learn(seed):
    taxonomy, chance = read_taxonomy("examples/topics.txt"), random.Random(seed)
    ids = taxonomy.ids[:12]
    outcomes = [
        Outcome([chance.choice(ids)], chance.sample(ids, chance.randint(0, 3)), chance.choice(ids))
        for _ in range(25)
    ]
    gold, tags = (
        [{p for id in labels for p in (id, id.split(" > ")[0])} for labels in side]
        for side in ([o.gold for o in outcomes], [o.tags for o in outcomes])
    )
    # A tag below a top-level label is judged at that level.
    tags = [
        {t for t in found if " > " not in t or t.split(" > ")[0] not in o.gold}
        for found, o in zip(tags, outcomes, strict=True)
    ]
    guesses = [o.gold[0] if o.guess.split(" > ")[0] in o.gold else o.guess for o in outcomes]
    binary = MultiLabelBinarizer().fit(gold + tags).transform
    found = measure(outcomes, taxonomy)
    for average, scores in (("micro", found.micro), ("macro", found.macro)):
        expected = precision_recall_fscore_support(
            binary(gold), binary(tags), average=average, zero_division=0
        )
        assert (scores.precision, scores.recall, scores.f1) == pytest.approx(expected[:3])
    assert found.accuracy == pytest.approx(accuracy_score([o.gold[0] for o in outcomes], guesses))


def test_unmatched_gold_is_reported_and_corrected_documents_left_out(tagged, cli):
    tagged.correct("a21", "Cooking")
    write(
        "gold.csv",
        "ID;Labels\r\na5;Space, Climate\r\na21;Cooking\r\nzz;Space\r\na1;Spaec\r\n",
        "utf-16",
    )
    result = cli("evaluate", "gold.csv", "--format", "jsonl", code=3)
    found = json.loads(result.stdout)
    assert (found["documents"], found["accuracy"], found["corrected"]) == (1, 1, 1)
    assert found["micro"]["support"] == 3
    assert "line 4: no document has the id 'zz'" in result.stderr
    assert "Did you mean 'Science > Space'" in result.stderr


def test_labels_from_the_tables_own_column(ws):
    write("t.csv", 'text,queue\nRefund my invoice,"Bills, Fees; Login"\nReset my password,Login\n')
    ws.run(write("t.txt", "Bills, Fees\nLogin\n"), "t.csv")
    for found in (ws.evaluate("t.csv", label_column="Queue"), ws.evaluate(label_column="queue")):
        assert (found.documents, found.micro.support, found.skipped) == (2, 3, [])


def test_a_finer_tag_is_judged_at_the_level_of_the_label():
    taxonomy = read_taxonomy("examples/topics.txt")
    found = measure([Outcome(["Science"], ["Science > Space"], "Science > Space")], taxonomy)
    assert (found.accuracy, found.micro.precision, found.micro.recall) == (1, 1, 1)
