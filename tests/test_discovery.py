"""`discover`: the topics that a list lacks, on the command line and on the page."""

import json
from pathlib import Path
from statistics import fmean

from conftest import articles, gold_labels, tags_of, texts, write
from standin import chatting, completion

from graphcat.discovery.proposals import name_from

GOLD = {a["id"]: label for a, label in zip(articles(), gold_labels(), strict=True)}
TOPICS, ARTICLES = "examples/topics.txt", "examples/articles.csv"


def without_tennis():
    lines = [line for line in Path(TOPICS).read_text().splitlines() if "Tennis" not in line]
    return write(TOPICS, "\n".join([*lines, "Recipes", "Cookery", "Submarines"]))


def about_tennis(proposals):
    shares = (fmean(GOLD[id] == "Sport > Tennis" for id in p["documents"]) for p in proposals)
    return next(p for p, share in zip(proposals, shares, strict=True) if share > 0.5)


def test_a_hidden_category_is_proposed_and_can_be_accepted(ws, cli):
    ws.run(without_tennis(), ARTICLES, texts(**{f"n{n}": "N/A" + "." * n for n in range(12)}))
    done = cli("discover", "--format", "jsonl")
    proposals = list(map(json.loads, done.stdout.splitlines()))
    tennis = about_tennis(proposals)
    assert len(proposals) <= 5 and tennis["parent"] == "Sport" and tennis["keywords"]
    assert (
        all(any(q in a["text"] for a in articles()) for q in tennis["quotes"]) and tennis["quotes"]
    )
    assert "Submarines" in done.stderr and "'Cookery' and " in done.stderr
    assert done.stderr.count("Hard to tell apart") <= 3

    cli("discover", "--accept", tennis["number"], "--name", "Racket games")
    assert "already" in cli("discover", "--accept", tennis["number"], code=1).stderr
    assert "no proposal" in cli("discover", "--accept", 99, code=1).stderr
    assert ws.taxonomy()["Sport > Racket games"].examples == tuple(tennis["quotes"])
    ws.run(TOPICS, ARTICLES)
    found = {id for id, tags in tags_of(ws).items() if "Sport > Racket games" in tags}
    assert found >= {id for id, label in GOLD.items() if label == "Sport > Tennis"}
    assert not any(len(found & set(p.documents)) > 2 for p in ws.discover().proposals)
    ws.remove("a1")
    assert ws.proposals() is None


def test_with_no_taxonomy_it_proposes_a_whole_list(ws, cli):
    ws.ingest(ARTICLES)
    names = iter(["Bad > name", *(f"Name {n}" for n in range(20))])
    with chatting(lambda text, request: completion({"name": next(names)})) as server:
        shown = cli("discover", "-n", 8, "--format", "table", *server.flags).stdout
    assert "2. Name 0: " in shown and "Bad >" not in shown and "Name 0" in server.seen[-1]
    proposals = ws.proposals().proposals
    cli("discover", "--accept", "all")
    ws.classify()
    tags = tags_of(ws)
    assert (
        all(tags[p.documents[0]] == [p.name] for p in proposals)
        and 5 <= len(ws.taxonomy()) == len(server.texts) <= 8
    )


def test_a_name_is_new_and_has_no_word_of_another_language():
    assert name_from(["cats", "dogs", "fish"], {"cats and dogs"}, "en") == "Cats and fish"
    assert name_from(["Katzen", "Hunde"], set(), "de") == "Katzen & Hunde"


def test_too_few_documents_give_no_proposal(ws, cli):
    ws.ingest(texts(a="Cats purr", b="?"))
    assert "No further topic" in cli("discover").stderr


def test_a_proposal_is_accepted_on_the_page(ws, served, page):
    ws.run(without_tennis(), ARTICLES)
    page.goto(served.link + "#/topics")
    page.get_by_role("button", name="Look for them").click()
    page.get_by_text("hard to tell apart").first.wait_for()
    tennis = about_tennis(served.client.get("/api/proposals").json()["proposals"])
    page.get_by_role("button", name=f"Add {tennis['name']}").click()
    page.get_by_label("Name").fill("Racket games")
    page.keyboard.press("Enter")
    page.locator(".proposals").get_by_text("Added", exact=True).wait_for()
    assert ws.taxonomy()["Sport > Racket games"].examples and not page.outside
