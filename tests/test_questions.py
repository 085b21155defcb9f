"""The review queue, and the Check part of the page."""

import numpy as np
import pytest
from conftest import articles, gold_labels, texts, write
from playwright.sync_api import expect

from graphcat import GraphcatError, Tagger, Workspace
from graphcat.arguments import as_documents
from graphcat.corrections import Correction
from graphcat.methods.adaptive.memoised import Memoised
from graphcat.workspace import claims, lessons, questions

GOLD = {article["id"]: label for article, label in zip(articles(), gold_labels(), strict=True)}


def answer(workspace, question):
    workspace.answer(question.id, question.hash, GOLD[question.id].split(";"))


def test_keeping_readings_and_kernels_changes_no_score_and_no_choice():
    tagger = Tagger("examples/topics.txt").fit(articles()[:40])
    plain, taxonomy = tagger.model_.method, tagger.model_.taxonomy
    kept, everything = Memoised.of(plain), as_documents(articles()[:46])
    hashes = [document.text_hash for document in everything]
    for rows in ([3], [3, 41], [3, 41, 7, 44], [41, 7], [7, 45, 20]):
        given = [Correction((taxonomy.find(gold_labels()[row]),), only=True) for row in rows]
        found = []
        for method in (plain, kept):
            batch = tagger.with_method(method).batch
            taught = method.taught(batch([everything[row] for row in rows]), given, taxonomy)
            found.append(
                (taught.scores(batch(everything), taxonomy), taught.worth_asking(hashes, 3))
            )
        assert np.allclose(found[0][0], found[1][0], atol=1e-6) and found[0][1] == found[1][1]


def test_questions_are_those_of_review_and_measure_as_evaluate_does(tagged, monkeypatch):
    drawn, skipped = [], None
    for step in range(24):
        expected = tagged.review(1)[0] if step in (0, 2, 4) else None
        question = tagged.next_question().question
        if expected:
            assert (question.id, question.choices[0].path) == (expected["id"], expected["guess"])
        if step == 1:
            assert question.is_random and tagged.review(1, random=True)[0]["id"] == question.id
        if step == 11:
            skipped, question = question, tagged.next_question(skip=question.id).question
            monkeypatch.setattr(
                lessons, "QUICK_CELLS", 0
            )  # the rest is taught behind the questions
        assert question.id not in [record["id"] for record in tagged.corrections()]
        drawn += [question.id] * question.is_random
        answer(tagged, question)
    assert skipped.is_random and skipped.id not in drawn
    standing = tagged.standing()
    tagged.learn()
    estimate = tagged.estimate()
    assert tuple(vars(standing.accuracy).values()) == estimate.accuracy
    assert standing.random_answers == estimate.answers == len(drawn)
    assert standing.unanswered == estimate.unanswered == 1
    assert tagged.next_question(kind="skipped").question.id == skipped.id


def test_windows_share_the_documents_and_see_each_others_work(tagged, monkeypatch):
    asked = [tagged.next_question(window).question for window in "abcd"]
    assert len({question.id for question in asked}) == 4
    assert tagged.next_question("a").question == asked[0]
    assert not tagged.claim("b", asked[0].id)
    with Workspace() as other:
        other.correct(asked[0].id, "Travel")
    assert tagged.next_question("a").question.id != asked[0].id
    assert tagged.next_question("c").question.choices != asked[2].choices
    assert tagged.answer(asked[0].id, asked[0].hash, [])["about"][0]["path"] == "Leisure > Travel"
    with pytest.raises(GraphcatError, match="changed"):
        tagged.answer(asked[1].id, asked[2].hash, ["Travel"])
    monkeypatch.setattr(claims, "CLAIM_SECONDS", 0)
    assert tagged.claim("b", asked[1].id) and tagged.claim("e", asked[1].id)
    best, second = tagged.next_question("c", id=asked[2].id).question.choices[:2]
    tagged.edit().merge(second.id, best.id)
    tagged.edit().rename(best.id, "Both")
    choices = tagged.next_question("c", id=asked[2].id).question.choices
    assert choices[0].name == "Both" and second.id not in [choice.id for choice in choices]


@pytest.mark.parametrize("method", ["flat", "sequence"])
def test_the_papers_methods_ask_until_nothing_is_left(ws, method, monkeypatch):
    monkeypatch.setattr(questions, "SHOWN_CHARACTERS", 9)
    documents = texts(a="<p>Cats purr</p>", b="Dogs bark at cats")
    ws.run(write("t.txt", "Cats\nDogs\n"), documents, method=method)
    first = ws.next_question().question
    second = ws.next_question(skip=first.id).question
    assert {(q.text, q.is_cut) for q in (first, second)} == {
        ("Cats purr", False),
        ("Dogs bark", True),
    }
    assert {choice.chance for choice in first.choices} == {None}
    ws.answer(second.id, second.hash, ["Cats"])
    assert (ws.next_question().question, ws.next_question().skipped) == (None, 1)
    ws.answer(ws.next_question(kind="skipped").question.id, first.hash, [])
    assert (ws.next_question().question, ws.next_question().skipped) == (None, 0)
    assert ws.standing().can_measure == (method == "flat")
    ws.add_taxonomy(write("t.txt", "Cats\nDogs\nFish\n"))
    assert ws.next_question().needs_classify


def test_a_person_answers_by_keyboard_alone(tagged, served, page):
    def press(*keys):
        """Gives the id of the document that was shown, and the answers after that."""
        page.wait_for_selector(".check[aria-busy=false]")
        shown = page.inner_text(".check .id")
        for key in keys:
            page.keyboard.press(key)
        page.wait_for_selector(".check[aria-busy=false]")
        return shown, {row["id"]: [c["path"] for c in row["about"]] for row in tagged.corrections()}

    page.goto(f"{served.link}#/check")
    guess = page.inner_text(".check .choice .grow").split(" in ")[0]
    page.route("**/api/review/answer*", lambda route: route.abort(), times=1)
    first, answers = press("1")
    assert not answers and "was not saved" in page.inner_text(".check .alarm")
    assert press("Enter")[1][first][0].endswith(guess)
    second, answers = press(*"trav", "Enter")
    assert answers[second] == ["Leisure > Travel"]
    third, answers = press("+", "1", "2", "Enter")
    assert len(answers[third]) == 2
    assert third not in press("ArrowLeft")[1]
    # The second key comes before the next document can have been seen.
    page.evaluate("""for (const key of "01") document.activeElement.dispatchEvent(
        new KeyboardEvent("keydown", {key, bubbles: true}))""")
    fourth, answers = press()
    assert answers[third] == [] and fourth not in answers
    assert "before this document was on the screen" in page.inner_text(".check .alarm")
    assert fourth not in press("ArrowRight")[1] and press()[0] != fourth
    expect(page.locator(".check .standing")).to_contain_text("3 answers")
    with page.expect_response("**/api/learn*") as learning:
        page.evaluate("location.hash = '#/topics'")
    assert learning.value.status == 202 and not page.outside
