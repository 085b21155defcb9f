"""Random samples, the review sheet, quotes and a category's examples."""

import csv
import io
import json
import re
from pathlib import Path

import pytest
from conftest import articles, gold_labels, tags_of, texts, write

RUN = ("run", "examples/topics.txt", "examples/articles.csv")
GOLD = {article["id"]: label for article, label in zip(articles(), gold_labels(), strict=True)}
INTERVAL = r"[\d.]+% \([\d.]+% to [\d.]+%\)"
EXAMPLES = ("I was charged twice, again", "Where is my refund?")


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def answer(cli, *options, answers=GOLD):
    """Fills in a review sheet and applies it. Returns its rows."""
    cli("review", *options, "-o", "review.csv")
    rows = rows_of(Path("review.csv").read_text("utf-8-sig"))
    with open("review.csv", "w", newline="", encoding="utf-8") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(row | {"correct": answers.get(row["id"], "")} for row in rows)
    cli("correct", "--file", "review.csv")
    return rows


def report(cli):
    cli("report", "-o", "report.html")
    return Path("report.html").read_text("utf-8")


def test_counts_are_unchecked_until_a_random_sample_is_answered(db, cli):
    assert "counts are unchecked" in cli(*RUN).output
    cli("review", "--random", 20)
    for said in (cli("status").output, cli("evaluate", code=1).output, report(cli)):
        assert "counts are unchecked" in said and not re.search(INTERVAL, said)


def test_a_random_sample_gives_accuracy_and_shares_with_intervals(tagged, cli):
    answer(cli, "--random", 20)
    for said in (cli(*RUN).output, cli("status").output, cli("evaluate").output, report(cli)):
        assert re.search(rf"20 random answers, the guess is right for {INTERVAL}", said)
        assert re.search(rf"Science\b.*{INTERVAL}", said)
        assert "95% intervals" in said and "60 more answers would halve" in said
        assert "counts are unchecked" not in said
    found = json.loads(cli("evaluate", "--format", "jsonl").stdout)
    assert found["accuracy"]["low"] < found["accuracy"]["value"] <= found["accuracy"]["high"]
    share = sum(label.startswith("Science") for label in GOLD.values()) / len(GOLD)
    assert found["shares"]["Science"]["low"] <= share <= found["shares"]["Science"]["high"]


def test_the_sample_measures_as_soon_as_it_is_answered_and_grows(tagged, cli):
    first = answer(cli, "--random", 12)
    assert "From 12 random answers" in cli("evaluate").output
    cli("correct", first[0]["id"], "--undo")
    assert "From 11 random answers" in cli("status").output
    answer(cli, "--random", 9)
    assert "From 20 random answers" in cli("evaluate").output


def test_a_wrong_answer_is_not_scored_against_itself(tagged, cli):
    answer(cli, "--random", 12, answers=dict(zip(GOLD, reversed(GOLD.values()), strict=True)))
    assert tagged.classify().estimate.accuracy.value < 0.4


def test_ordinary_answers_are_no_sample(tagged, cli):
    drawn = {row["id"] for row in rows_of(cli("review", "--random", 20).stdout)}
    assert drawn.isdisjoint(row["id"] for row in answer(cli, "--limit", 20))
    assert "counts are unchecked" in cli("classify").output


def test_a_sample_with_skipped_rows_is_said_to_be_unfair(tagged, cli):
    drawn = [row["id"] for row in rows_of(cli("review", "--random", 24).stdout)]
    answer(cli, "--random", 24, answers={id: GOLD[id] for id in drawn[1::2]})
    assert re.search("unfair, as 12 .*--random 12`", cli("status").output)


def test_a_removed_document_leaves_the_sample(tagged, cli):
    gone = answer(cli, "--random", 12)[0]["id"]
    tagged.classify()
    cli("remove", gone)
    assert f'"{gone}"' not in str(tagged.query("MATCH (t:Taxonomy) RETURN t.gc_checked"))
    assert "From 11 random answers" in cli("classify").output


def test_a_removal_asks_for_the_shares_to_be_measured_again(tagged, cli):
    drawn = {row["id"] for row in answer(cli, "--random", 12)}
    tagged.classify()
    cli("remove", min(GOLD.keys() - drawn))
    assert "random answers are not measured yet" in cli("status").output


def test_review_shows_the_likeliest_few_answers(tagged, cli):
    rows = rows_of(cli("review", "--limit", 5).stdout)
    paths = set(tagged.taxonomy().path.values())
    assert len(rows) == 5
    for row in rows:
        others = row["alternatives"].split("; ")
        assert len(others) <= 4 and set(others) <= paths - {row["guess"]}


def test_none_says_that_nothing_fits(tagged, cli):
    rows = answer(cli, "--random", 3, answers=dict.fromkeys(GOLD, "None"))
    assert any(row["tagged"] for row in rows)
    assert cli("correct", "a5", "none").stdout == "a5: no tags\n"
    for _ in range(2):
        found = tags_of(tagged)
        assert [found[row["id"]] for row in rows] == [[], [], []]
        tagged.classify()


def test_quotes_are_whole_distinct_sentences_with_their_ids(tagged, cli):
    by_id = {article["id"]: article["text"] for article in articles()}
    rows = rows_of(cli("quotes", "Science", "--limit", 4).stdout)
    assert len({row["id"] for row in rows}) == len({row["quote"] for row in rows}) == 4
    for row in rows:
        assert row["quote"] in re.split(r"(?<=[.?!]) ", by_id[row["id"]])
        assert GOLD[row["id"]].startswith("Science")
    assert "Space" in cli("quotes", "Spcae", code=1).stderr


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("t.csv", 'name,examples\nBilling,"{} | {}"\nDelivery,\n'),
        ("t.json", '[{{"name": "Billing", "examples": ["{}", "{}"]}}, {{"name": "Delivery"}}]'),
        ("t.yaml", "- name: Billing\n  examples:\n  - {}\n  - {}\n- name: Delivery\n"),
        (
            "t.ttl",
            "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
            '<urn:b> a skos:Concept; skos:prefLabel "Billing"; skos:example "{}", "{}" .\n'
            '<urn:d> a skos:Concept; skos:prefLabel "Delivery" .\n',
        ),
    ],
)
def test_examples_are_stored_shown_and_written_back(ws, cli, file, content):
    cli("taxonomy", "add", write(file, content.format(*EXAMPLES)))
    assert all(example in cli("taxonomy", "show").stdout for example in EXAMPLES)
    cli("taxonomy", "show", "-o", "again.csv")
    cli("taxonomy", "add", "again.csv")
    assert [row["examples"] for row in ws.categories("again")] == [EXAMPLES, ()]


def test_examples_teach_but_are_not_documents(ws, cli):
    documents = texts(a="My parcel has not arrived", b="You billed my card twice")
    for one, other in (("Team A", "Team B"), ("Team B", "Team A")):
        rows = f"{one},The package is late | No delivery yet\n{other},{EXAMPLES[0][:19]} | Refund\n"
        cli("run", write("t.csv", f"name,examples\n{rows}"), documents)
        assert {row["id"]: row["guess"] for row in ws.export()} == {"a": one, "b": other}
    assert ws.status().documents == 2


def test_run_says_when_the_topics_hardly_fit(db, cli):
    assert "hardly fit" not in cli(*RUN).output
    unfitting = write("office.txt", "Parking\nInvoices\nPrinter jams\nHoliday requests\n")
    for _ in range(2):
        assert "hardly fit" in cli("run", unfitting, "examples/articles.csv").output


def test_a_method_that_a_sample_cannot_measure_draws_none(ws, cli):
    ws.run(write("t.txt", "Cats\nDogs\n"), texts(a="Cats purr", b="Dogs bark"), method="sequence")
    assert "cannot measure" in cli("review", "--random", 2, code=1).stderr
