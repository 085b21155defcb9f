"""`describe`, `ask` and `run --llm`, with a stand-in that knows the examples' labels."""

import csv
import random
from pathlib import Path

import pytest
from conftest import articles, gold_labels, tags_of, texts, write
from standin import chatting, completion

from graphcat.cli.consulting import tell_asked
from graphcat.errors import WouldLoseWork
from graphcat.llm import answering
from graphcat.methods.adaptive.judging import Judgement
from graphcat.sources import remote
from graphcat.taxonomy.reading import read_taxonomy
from graphcat.workspace.asking import Asked

GOLD = {a["text"]: label for a, label in zip(articles(), gold_labels(), strict=True)}
ID = {a["text"]: a["id"] for a in articles()}
TOPICS, ARTICLES = "examples/topics.txt", "examples/articles.csv"


def schema_of(request):
    return request["response_format"]["json_schema"]["schema"]["properties"]["categories"]["items"]


def knowing(text, request):
    if "enum" not in (schema := schema_of(request)):
        paths = schema["properties"]["path"]["enum"]
        entries = [
            {"path": p, "description": f"About {p}", "examples": [f"News of {p}.", "=1+1"]}
            for p in paths
        ]
        return completion({"categories": entries})
    label = next((GOLD[known] for known in GOLD if known in text), "")
    return completion({"categories": [label] * (label in schema["enum"])})


def sent_ids(server):
    return [id for sent in server.texts for text, id in ID.items() if text in sent]


def test_ask_keeps_to_its_limit_and_asks_nothing_twice(tagged, cli, monkeypatch):
    monkeypatch.setattr(remote, "sleep", lambda seconds: None)
    tagged.correct("a5", "Tennis")

    def failing(text, request):
        if len(down.texts) == 12:
            return completion("The last reply before the fault is no answer.")
        return (503, {}, []) if len(down.texts) > 12 else knowing(text, request)

    with chatting(failing) as down:
        said = cli("ask", "-n", 30, *down.flags, code=1).stderr
    assert "up to 30 documents to stand-in at http://127.0.0.1" in said and "tokens" in said
    assert len(tagged.model_answers()) == 12 and tagged.status().unfinished == []
    with chatting(knowing) as server:
        for _ in range(2):
            said = cli("ask", "-n", 30, *server.flags).stderr
    ids = sent_ids(down)[:12] + sent_ids(server)
    assert len(ids) == len(set(ids)) == 30 and "a5" in ids and "Sent nothing" in said
    assert not any(word in "".join(server.seen) for word in ("edition", "2025-0"))

    records = {record["id"]: record for record in tagged.export()}
    assert records["a5"]["decided_by"] == "person" and tags_of(tagged)["a5"] == ["Sport > Tennis"]
    decided = {id for id, record in records.items() if record["decided_by"] == "llm:stand-in"}
    assert len(decided) > 24 and decided < set(ids)
    assert [c["id"] for c in tagged.corrections()] == ["a5"] and tagged.estimate() is None
    assert "language model stand-in" in cli("explain", min(decided)).stdout
    for flags in ([], ["--original"]):
        rows = csv.DictReader(cli("export", "--format", "csv", *flags).stdout.splitlines())
        assert {row["decided_by"] for row in rows} == {"person", "llm:stand-in", "graphcat"}
    before = list(tagged.export())
    assert tagged.classify().scored == 0 and tagged.classify(top=4).scored == 100
    assert list(tagged.export()) == before


def test_a_document_whose_reply_was_awaited_at_an_interruption_counts(tagged, monkeypatch):
    answer = answering.answer

    def interrupted(chat, question):
        found = answer(chat, question)
        if len(server.texts) == 3:
            raise KeyboardInterrupt
        return found

    monkeypatch.setattr(answering, "answer", interrupted)
    with chatting(knowing) as server:
        with pytest.raises(KeyboardInterrupt):
            tagged.ask(server.model, 6)
        tagged.ask(server.model, 6)
    assert len(server.texts) == len(set(server.texts)) == 6
    assert [one["failure"] for one in tagged.model_answers() if one["failure"]] == ["interrupted"]


def test_answers_survive_like_corrections_until_they_are_dropped(tagged, cli):
    plain = tags_of(tagged)
    with chatting(knowing) as server:
        assert tagged.ask(server.model, 1000).sent == 100
    space = [a["id"] for a in tagged.model_answers() if a["categories"] == ["Science > Space"]]

    def answered():
        return {tuple(a["categories"]) for a in tagged.model_answers() if a["id"] in space}

    without = write(TOPICS, Path(TOPICS).read_text().replace("Space", "Rockets"))
    for lose in (
        lambda: tagged.add_taxonomy(without),
        lambda: tagged.edit().remove("Space"),
        lambda: tagged.remove_taxonomy("topics"),
    ):
        with pytest.raises(WouldLoseWork):
            lose()
    tagged.add_taxonomy(without, move=["Space=Rockets"])
    assert answered() == {("Science > Rockets",)}
    tagged.classify()
    tagged.edit().merge("Rockets", "Climate")
    merged = tags_of(tagged)
    tagged.classify(top=4)
    assert answered() == {("Science > Climate",)} and tags_of(tagged) == merged
    tagged.ingest(texts(**{space[0]: "Another text entirely"}), replace=True)
    tagged.remove(space[1])
    assert len(cli("ask", "--list", "--format", "jsonl").stdout.splitlines()) == 98
    assert "stand-in" in cli("ask", "--drop", "other", code=1).stderr
    cli("ask", "--drop", "stand-in")
    write(TOPICS, Path(TOPICS).read_text().replace("Rockets", "Space"))
    tagged.run(TOPICS, ARTICLES, revert=True, replace=True)
    assert tagged.model_answers() == [] and tags_of(tagged) == plain


def test_a_weak_model_is_stopped_early_and_does_no_harm(tagged, cli):
    before, chance = list(tagged.export()), random.Random(0)
    with chatting(
        lambda text, request: completion([chance.choice(schema_of(request)["enum"])])
    ) as server:
        said = cli("run", TOPICS, ARTICLES, *server.flags).stderr
    assert "asked no more" in said
    assert "too weak" in said and len(server.texts) == 30 and list(tagged.export()) == before


def test_useless_replies_stop_both_commands_and_are_not_kept(tagged, cli):
    with chatting(lambda text, request: completion("{", "length")) as server:
        for words in (["ask"], ["describe", "-o", "d.csv"]):
            assert "8 cut off" in cli(*words, *server.flags, code=1).stderr
    assert len(server.texts) == 16 and tagged.model_answers() == [] and not Path("d.csv").exists()

    def sometimes(text, request):
        return knowing(text, request) if len(flaky.texts) % 4 else completion("I would rather not")

    with chatting(sometimes) as flaky:
        assert [tagged.ask(flaky.model, n).failures for n in (11, 12)] == [
            {"malformed": 2},
            {"malformed": 1},
        ]
    assert len(set(flaky.texts)) == len(tagged.model_answers()) == 12


def test_no_higher_limit_is_advised_in_vain_and_an_early_score_is_a_guess(capsys):
    tell_asked(Asked(planned=1, before=2, left=1, judgement=Judgement("m", 2, 0.7, False, 0, 0)))
    said = capsys.readouterr().err
    assert "raise the limit" not in said and "only 2 answers" in said


def test_words_leave_the_machine_only_with_leave_given_each_time(ws, cli, monkeypatch):
    monkeypatch.setattr(
        remote.Remote, "request", lambda *given, **named: pytest.fail("It was sent")
    )
    monkeypatch.setenv("GRAPHCAT_LLM_URL", "https://llm.example.org/v1")
    monkeypatch.setenv("GRAPHCAT_LLM_MODEL", "far")
    for words in (["run", TOPICS, ARTICLES], ["discover"], ["ask"]):
        assert "--send-document-words" in cli(*words, "--llm-model", "far", code=1).stderr
    cli("run", write("t.txt", "Cats\nDogs\n"), texts(a="Cats purr", b="Dogs bark"))
    assert "llm.example.org" in cli("ask", "--dry-run", "--send-document-words").stderr
    assert "--send-document-words" in cli("ask", code=1).stderr


def test_describe_sends_only_the_taxonomy_and_keeps_what_a_person_wrote(ws, cli):
    file = write(
        "t.csv",
        "path,description,examples\nPets > Cats,Mine,\nPets > Dogs,,A private quote\nPets > Fish,Wet,Blub\nOther,,\n",
    )
    ws.ingest(texts(a="A secret text"))
    with chatting(knowing) as server:
        for _ in range(2):
            cli("describe", file, "-o", "d.csv", *server.flags)
        cli("describe", file, "-o", file, *server.flags, code=1)
    assert len(server.texts) == 1 and not any(w in server.seen[0] for w in ("secret", "private"))
    found = {id: (c.description, c.examples) for id, c in read_taxonomy("d.csv").categories.items()}
    assert found == {
        "Other": ("", ()),
        "Pets": ("About Pets", ("News of Pets.", "=1+1")),
        "Pets > Cats": ("Mine", ("News of Pets > Cats.", "=1+1")),
        "Pets > Dogs": ("About Pets > Dogs", ("A private quote",)),
        "Pets > Fish": ("Wet", ("Blub",)),
    }


def test_a_run_that_asks_names_remembered_options_once(ws, cli):
    ws.run(TOPICS, ARTICLES, exclude=["Music"])
    with chatting(knowing) as server:
        said = cli("run", TOPICS, ARTICLES, "--ask-limit", 5, *server.flags).stderr
    assert said.count("Using --exclude") == 1


def test_run_describes_and_asks_once_and_a_persons_later_description_wins(ws, cli):
    with chatting(knowing) as server:
        cli("run", TOPICS, ARTICLES, "--ask-limit", 40, *server.flags)
        requests = len(server.texts)
        cli("run", TOPICS, ARTICLES, "--ask-limit", 40, *server.flags)
    assert len(sent_ids(server)) == 40 and len(server.texts) == requests
    assert ws.taxonomy()["Science > Space"].description == "About Science > Space"
    ws.add_taxonomy(write(TOPICS, Path(TOPICS).read_text().replace("Space", "Space: my own words")))
    space, tennis = (ws.taxonomy()[id] for id in ("Science > Space", "Sport > Tennis"))
    assert (space.description, tennis.description) == ("my own words", "About Sport > Tennis")
