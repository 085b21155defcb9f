"""The default method. Only the tests at the end, which are about the store, need Neo4j."""

import copy
import csv
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, articles, gold_labels, graph_of, tags_of, texts, write

from graphcat import Tagger
from graphcat.arguments import as_documents
from graphcat.corrections import Correction
from graphcat.embedding.encoder import Encoder
from graphcat.methods.adaptive import tuning

TOPICS, ARTICLES = "examples/topics.txt", "examples/articles.csv"
NEWS, GOLD = articles(), gold_labels()
SPACE = "Science > Space"
DESKS = ["Billing", "Login problems", "Shipping", "Returns"]
BILLS = [
    f"{request} {ending}"
    for request in (
        "My card was debited twice in March.",
        "Could you send me last month's invoice?",
        "The amount on my bill is higher than agreed.",
        "My payment was declined although the card is valid.",
        "I need a receipt that shows the tax.",
        "There is a fee on my statement that I do not recognise.",
        "Can I pay once a year instead of monthly?",
        "The discount was not taken off the total.",
    )
    for ending in ("Thank you.", "It is urgent.", "Please call me.", "I wrote before.", "Regards.")
]
# The names of these two teams say nothing, so only examples or answers can tell them apart.
TEAMS = ["Team A", "Team B"]
PAYING = [
    "I was charged twice and want my money back",
    "Where is my invoice?",
    "The payment on my credit card failed",
    "Please refund last month's fee",
    "My bill is too high",
    "Send me a receipt for my payment",
]
SIGNING_IN = [
    "I cannot sign in to my account",
    "Reset my password",
    "The login page rejects my user name",
    "My two-factor code never arrives, so I cannot log in",
    "I am locked out after three wrong passwords",
    "I forgot the password for my login",
]


@pytest.fixture(scope="module")
def fitted():
    return Tagger(ROOT / TOPICS).fit(NEWS)


@pytest.fixture
def news(fitted):
    """A copy, so that one test's answers do not reach another."""
    return copy.copy(fitted)


@pytest.fixture(scope="module")
def billing():
    return Tagger(DESKS).fit(BILLS)


def paths(tagger, text):
    return [tag.path for tag in tagger.tag([text])[0]]


def chance(tagger, text, path):
    (found,) = copy.copy(tagger).set_params(min_confidence=0, top=50).tag([text])
    return next((tag.confidence for tag in found if tag.path == path), 0)


def decision(tagger, text):
    return tagger.decide(tagger.batch(as_documents([text])))[0]


def corrected(tagger, documents, correction):
    """As `correct --add` and `--not` teach, which `Tagger.teach` has no form for."""
    model, batch = tagger.model_, tagger.batch(as_documents(documents))
    return tagger.with_method(model.method.taught(batch, [correction] * len(batch), model.taxonomy))


def article(id):
    return next(found for found in NEWS if found["id"] == id)


def about(path, *, wanted=True):
    return [found for found, label in zip(NEWS, GOLD, strict=True) if (label == path) == wanted]


# From names alone


def test_the_articles_are_tagged_well_from_names_alone(news):
    assert news.score(NEWS, GOLD) >= 0.9


def test_a_text_on_two_topics_gets_both(news):
    both = "The tennis champion won the final. Separately, shares fell on the stock market."
    assert sorted(paths(news, both)) == ["Money > Stock Markets", "Sport > Tennis"]


def test_a_general_text_gets_the_parent(news):
    assert paths(news, "Sport is good fun: athletes of every kind compete in games.") == ["Sport"]


@pytest.mark.parametrize(
    "text",
    [
        "Medieval manuscripts were copied by monks in Latin on parchment.",
        "How to knit a scarf",
        "Please find attached the minutes of the meeting.",
    ],
)
def test_a_text_that_fits_nothing_gets_no_tag(news, text):
    assert paths(news, text) == [] and "No category fits" in decision(news, text).reason


def test_a_topic_that_begins_on_page_two_is_found(news):
    front = "This report was prepared by the committee. All rights reserved. Contents follow. " * 35
    body = "The rocket carried a probe into orbit, where its telescope studied the planets. " * 70
    assert paths(news, front + body) == [SPACE]


def test_short_texts_keep_their_not():
    parcels = ["My parcel has arrived", "My parcel has not arrived"]
    tagger = Tagger(["Order delivered", "Order not delivered"]).fit(parcels)
    assert list(tagger.predict(parcels)) == ["Order delivered", "Order not delivered"]


def test_short_texts_keep_their_how():
    questions = ["How do I pay?", "When do I pay?"]
    tagger = Tagger(["How to pay", "When to pay"]).fit(questions)
    assert list(tagger.predict(questions)) == ["How to pay", "When to pay"]


def test_a_collection_about_one_topic_gets_one_topic(billing):
    assert billing.score(BILLS, ["Billing"] * len(BILLS)) >= 0.95


def test_a_category_with_no_evidence_stays_empty():
    others = about("Sport > Tennis", wanted=False)
    found = Tagger(ROOT / TOPICS).fit(others).tag(others)
    assert [tag for tags in found for tag in tags if tag.path == "Sport > Tennis"] == []


@pytest.mark.parametrize(
    ("text", "desk"),
    [
        ("My parcel has not been delivered and the tracking number does not work.", "Shipping"),
        ("I cannot log in, my password is rejected.", "Login problems"),
        ("I want to return these shoes, they are too small.", "Returns"),
    ],
)
def test_a_new_text_reaches_a_category_that_was_empty(billing, text, desk):
    assert paths(billing, text)[:1] == [desk]


@pytest.mark.parametrize(("topics", "rest"), [(["Cooking"], []), (["Cooking", "Other"], ["Other"])])
def test_a_lone_topic_takes_only_its_own_documents(topics, rest):
    tagger, others = Tagger(topics).fit(NEWS), about("Leisure > Cooking", wanted=False)
    assert all(paths(tagger, text) == ["Cooking"] for text in about("Leisure > Cooking"))
    assert sum(paths(tagger, text) == rest for text in others) >= 0.8 * len(others)
    assert sum(chance(tagger, text, "Cooking") >= 0.8 for text in others) <= 3


def test_topics_that_hardly_fit_are_noticed_and_give_no_sure_tags():
    tagger = Tagger(["Plumbing", "Roofing", "Carpentry", "Bricklaying"]).fit(NEWS)
    assert tagger.model_.method.topics_hardly_fit
    assert sum(tag.confidence >= 0.8 for tags in tagger.tag(NEWS) for tag in tags) <= 2


def test_topics_that_fit_are_not_doubted(news, billing):
    assert not news.model_.method.topics_hardly_fit
    assert not billing.model_.method.topics_hardly_fit


UNREADABLE = [
    ("昨天的网球比赛非常精彩。", "language (zh)"),
    ("Вчера на бирже резко упали акции банков.", "language (bg or ru)"),
    ("Die Bauern klagen über eine schlechte Ernte, und die Preise steigen.", "language (de)"),
    ("lkjh poiu mnbv", "gibberish"),
    ("N/A", "non-answer"),
    ("Nothing.", "non-answer"),
    ("no comments", "non-answer"),
    ("404 - 17", "no words"),
]


@pytest.mark.parametrize(("text", "reason"), UNREADABLE)
def test_a_text_that_cannot_be_read_is_untagged_with_the_reason(news, text, reason):
    found = decision(news, text)
    assert (found.guess, found.tags) == (None, {}) and reason in found.reason


def test_texts_that_cannot_be_read_are_untagged_in_the_fitted_collection_too():
    odd = [text for text, _ in UNREADABLE]
    assert Tagger(ROOT / TOPICS).fit(NEWS + odd).tag(odd) == [[]] * len(odd)


def test_a_collection_of_non_answers_gets_no_tags():
    assert Tagger(DESKS).fit(["N/A", "Nothing"]).tag(["N/A", "Nothing"]) == [[], []]


def test_a_short_real_answer_is_no_non_answer(billing):
    assert paths(billing, "No invoice") == ["Billing"]


def test_descriptions_and_synonyms_stand_in_for_names():
    topics = 'name,description,synonyms\nTeam A,"refunds, invoices",\nTeam B,,password|login\n'
    documents = [*PAYING[:2], *SIGNING_IN[:2], "Geese fly south in autumn"]
    tagger = Tagger(write("t.csv", topics + "Other,,\n")).fit(documents)
    found = [paths(tagger, text) for text in documents]
    assert found == [["Team A"], ["Team A"], ["Team B"], ["Team B"], ["Other"]]


def test_a_nested_other_takes_what_its_siblings_do_not():
    topics = Path(TOPICS).read_text().replace("Sport > Cycling", "Sport > Other")
    tagger = Tagger(write("t.txt", topics)).fit(NEWS)
    assert paths(tagger, "The basketball team won the championship game.") == ["Sport > Other"]
    assert paths(tagger, "She served an ace to win the tennis match.") == ["Sport > Tennis"]


@pytest.mark.parametrize(("language", "is_catch_all"), [("en", False), ("fr", True)])
def test_divers_is_a_catch_all_only_in_french(language, is_catch_all):
    topics = ["Water sports > Divers", "Water sports > Sailing"]
    tagger = Tagger(topics, language=language).fit(["Scuba gear", "A yacht race"])
    assert tagger.model_.taxonomy.is_catch_all(topics[0]) == is_catch_all


def test_min_confidence_keeps_only_sure_tags(news):
    found = [tag for tags in news.set_params(min_confidence=0.8).tag(NEWS) for tag in tags]
    assert min(tag.confidence for tag in found) >= 0.8


def test_top_limits_the_number_of_tags(news):
    assert max(map(len, news.set_params(min_confidence=0, top=3).tag(NEWS))) == 3


def test_an_excluded_branch_gets_no_tags():
    found = Tagger(ROOT / TOPICS, exclude=["Sport"]).fit(NEWS).tag(NEWS)
    tops = {tag.path.split(" > ")[0] for tags in found for tag in tags}
    assert tops == {"Science", "Technology", "Health", "Money", "Leisure"}


def test_documents_beyond_the_sample_are_tagged_too(monkeypatch):
    monkeypatch.setattr(tuning, "SAMPLE", 50)
    assert Tagger(ROOT / TOPICS).fit(NEWS).score(NEWS, GOLD) >= 0.8


# From examples and answers


@pytest.mark.parametrize("teams", [TEAMS, TEAMS[::-1]])
def test_examples_teach(teams):
    rows = f"{teams[0]},{'|'.join(PAYING[:3])}\n{teams[1]},{'|'.join(SIGNING_IN[:3])}\n"
    documents = PAYING[3:] + SIGNING_IN[3:]
    tagger = Tagger(write("t.csv", "name,examples\n" + rows)).fit(documents)
    assert [paths(tagger, text) for text in documents] == [teams[:1]] * 3 + [teams[1:]] * 3


@pytest.mark.parametrize("teams", [TEAMS, TEAMS[::-1]])
def test_answers_teach_similar_texts(teams):
    tagger = Tagger(TEAMS).fit(PAYING + SIGNING_IN)
    tagger.teach(PAYING[:4] + SIGNING_IN[:4], [teams[0]] * 4 + [teams[1]] * 4)
    found = [paths(tagger, text) for text in PAYING[4:] + SIGNING_IN[4:]]
    assert found == [teams[:1]] * 2 + [teams[1:]] * 2


def test_answers_teach_the_same_one_by_one_as_together(news):
    together = copy.copy(news).teach(NEWS[:5], GOLD[:5])
    for text, label in zip(NEWS[4::-1], GOLD[4::-1], strict=True):
        news.teach([text], [label])
    assert news.tag(NEWS) == together.tag(NEWS)


def test_a_later_answer_takes_the_place_of_an_earlier_one(news):
    once = copy.copy(news).teach(NEWS[:1], GOLD[:1])
    assert news.teach(NEWS[:1], ["Tennis"]).teach(NEWS[:1], GOLD[:1]).tag(NEWS) == once.tag(NEWS)


def test_refusals_teach(news):
    *refused, other = about(SPACE)
    after = corrected(news, refused, Correction(not_about=(SPACE,)))
    assert chance(after, other, SPACE) < chance(news, other, SPACE) - 0.1


def test_added_tags_teach(news):
    (*added, other), travel = about(SPACE), "Leisure > Travel"
    after = corrected(news, added, Correction(about=(travel,)))
    assert chance(after, other, travel) > chance(news, other, travel) + 0.1
    assert SPACE in paths(after, other)


def test_several_tags_are_learnt():
    tagger = Tagger([*DESKS, "Finance team"]).fit(BILLS + SIGNING_IN)
    labels = [["Billing", "Finance team"]] * 20 + ["Login problems"] * 5
    tagger.teach(BILLS[::2] + SIGNING_IN[:5], labels)
    assert {frozenset(paths(tagger, text)) for text in BILLS[1::2]} == {frozenset(labels[0])}
    assert paths(tagger, SIGNING_IN[5]) == ["Login problems"]


def test_one_wrong_answer_does_little_harm(news):
    was_right = news.predict(NEWS) == np.array(GOLD)
    is_right = news.teach([article("a5")], ["Tennis"]).predict(NEWS) == np.array(GOLD)
    assert np.sum(was_right & ~is_right) <= 2  # the text itself is one


def test_one_refusal_of_a_branch_moves_no_other_document(news):
    others = [text for text in NEWS if text["id"] != "a25"]
    after = corrected(news, [article("a25")], Correction(not_about=("Science",)))
    assert list(after.predict(others)) == list(news.predict(others))


MISLED = pytest.mark.xfail(
    strict=True, reason='"Market square" in its title makes it Stock Markets, before any refusal.'
)


@pytest.mark.parametrize(
    ("id", "path"), [("a54", SPACE), pytest.param("a13", "Science > Climate", marks=MISLED)]
)
def test_science_articles_stay_after_one_refusal_of_science(news, id, path):
    after = corrected(news, [article("a25")], Correction(not_about=("Science",)))
    assert paths(after, article(id))[:1] == [path]


def test_review_asks_about_each_text_once(news):
    asked = news.review(NEWS[:10] * 3, limit=20)
    assert sorted(asked) == list(range(10))


def test_review_does_not_ask_again_what_was_answered(news):
    first = news.review(NEWS, limit=10)
    news.teach([NEWS[at] for at in first], [GOLD[at] for at in first])
    second = news.review(NEWS, limit=10)
    assert len(set(first + second)) == 20


def test_review_prefers_unsure_texts(news):
    sure = np.array([tags[0].confidence if tags else 0 for tags in news.tag(NEWS)])
    assert sure[news.review(NEWS, limit=10)].mean() < sure.mean()


# In a workspace


def test_features_are_propagated_to_parents(tagged):
    assert tagged.query(
        "MATCH (:Category {id: 'Science'})-[f:FEATURE]->() WHERE f.propagated > f.own RETURN f"
    )


def test_the_same_answer_alone_in_company_and_stored(tagged):
    stored = {row["id"]: row["tags"] for row in tagged.export()}
    assert {row["id"]: row["tags"] for row in tagged.suggest(ARTICLES).records} == stored
    alone = tagged.suggest(text="Whisk the eggs and bake.").records[0]["tags"]
    tagged.ingest(texts(x="Whisk the eggs and bake.", y="A rocket reached orbit."))
    assert tagged.classify(new=True).scored == 2
    after = {row["id"]: row["tags"] for row in tagged.export()}
    assert after["x"] == alone and stored.items() <= after.items()


def test_tags_do_not_depend_on_order_or_history(tagged):
    expected = graph_of(tagged)
    tagged.query("MATCH (n) DETACH DELETE n", write=True)
    header, *rows = Path(ARTICLES).read_text().splitlines()
    tagged.run(
        TOPICS,
        write("half.csv", "\n".join([header, *rows[:40:-1]])),
        texts(z="Stray words"),
        method="flat",
    )
    tagged.remove("z")
    tagged.run(TOPICS, ARTICLES)
    assert graph_of(tagged) == expected


def test_an_edit_embeds_no_document_again_and_says_what_moved(tagged, cli, monkeypatch):
    monkeypatch.setattr(Encoder, "documents", lambda *given: pytest.fail("embedded again"))
    write(TOPICS, Path(TOPICS).read_text().replace("Cycling", "Bicycles"))
    said = cli("run", TOPICS, ARTICLES).stderr
    assert (
        "1 added: Sport > Bicycles" in said and "from Sport > Cycling to Sport > Bicycles" in said
    )


def test_explain_shows_the_real_calculation(tagged, cli):
    found = tagged.explain("a54")
    assert found.path[-1] == ("Space", pytest.approx(found.tags[0][1], abs=1e-3))
    assert "orbit" in dict(found.words) and "Jupiter" in found.passage
    assert found.similar[0][2] == "Science > Space" and sum(found.parts.values()) > 0
    tagged.ingest(texts(x="Medieval manuscripts were copied by monks in Latin on parchment."))
    tagged.classify(new=True)
    assert "No category fits" in cli("explain", "x").stdout


def test_review_round_trips_through_a_spreadsheet(tagged, cli):
    cli("review", "-n", 4, "-o", "review.csv")
    with open("review.csv", encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    for row, answer in zip(rows, ["ok", "music; travel", "no", ""], strict=True):
        row["correct"] = answer
    with open("review.csv", "w", encoding="cp1252", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    assert "not applied" in cli("review", "-o", "review.csv", code=1).stderr
    assert "Corrected 3 documents" in cli("correct", "--file", "review.csv").stderr
    found = [tags_of(tagged)[row["id"]] for row in rows]
    assert found[:2] == [[rows[0]["guess"]], ["Leisure > Music", "Leisure > Travel"]]
    assert rows[2]["guess"] not in found[2]


def test_german_gets_the_multilingual_model_and_german_labels(ws, cli):
    concepts = [
        ("Taxes", "Steuern"),
        ("Farming", "Landwirtschaft"),
        ("Labour market", "Arbeitsmarkt"),
    ]
    skos = "".join(
        f'<{i}> <http://www.w3.org/2004/02/skos/core#prefLabel> "{en}"@en, "{de}"@de .\n'
        for i, (en, de) in enumerate(concepts)
    )
    documents = texts(
        a="Das Finanzamt verlangt höhere Abgaben auf Einkommen und Erbschaften.",
        b="Die Bauern klagen über eine schlechte Ernte bei Weizen und Kartoffeln.",
        c="Immer mehr Menschen sind ohne Stelle, und die Betriebe stellen niemanden ein.",
    )
    assert "Language: de" in cli("run", write("t.ttl", skos), documents).stderr
    assert tags_of(ws) == {"a": ["Steuern"], "b": ["Landwirtschaft"], "c": ["Arbeitsmarkt"]}
    models = "MATCH (d:Document) RETURN DISTINCT d.gc_embedded AS model"
    assert ["multilingual" in row["model"] for row in ws.query(models)] == [True]
    ws.classify(language="en")
    ws.classify()
    assert [row["model"].split()[0] for row in ws.query(models)] == ["Xenova/all-MiniLM-L6-v2"]
