"""The service tags as the commands do."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

from conftest import articles, finished

from graphcat.errors import InputError
from graphcat.web.service.joining import Joining

ORBIT = "The probe reached orbit around Mars."


def test_suggest_gives_the_commands_record_and_follows_other_commands(tagged, served, cli):
    def suggest(**body):
        return served.client.post("/api/suggest", json=body)

    assert suggest(text=ORBIT).json() == json.loads(cli("suggest", "--text", ORBIT).stdout)
    texts = [article["text"][:90] for article in articles()[:16]]
    with ThreadPoolExecutor(16) as clients:
        singly = [reply.json() for reply in clients.map(lambda text: suggest(text=text), texts)]
    assert singly == suggest(texts=texts).json()
    assert len({record["guess"] for record in singly}) > 1
    assert [suggest(**body).status_code for body in ({}, {"text": " "})] == [400, 400]

    cli("classify", "--exclude", "Space", "--no-keywords")
    assert "Space" not in suggest(text=ORBIT).json()["guess"]


def test_classify_keeps_the_last_runs_options_and_takes_no_path(ws, served, folder):
    ws.run(folder / "examples/topics.txt", "examples/articles.csv", method="flat", keywords=None)
    client = served.client
    assert finished(client, client.post("/api/classify", json={"top": 2}))["state"] == "done"
    options = ws.options()
    assert (options.method, options.keywords, options.top) == ("flat", None, 2)
    for body in ({"source": "."}, {"model": "."}, {"alpha": 1}, {"exclude": ["No such"]}):
        assert client.post("/api/classify", json=body).status_code == 400

    (shown,), (given,) = ws.status().taxonomies, client.get("/api/status").json()["taxonomies"]
    assert given == shown | {"file": "topics.txt"}


def test_requests_that_wait_together_are_joined_and_a_failure_reaches_only_its_own():
    calls = []

    def answer(texts, taxonomy):
        calls.append(texts)
        if taxonomy:
            raise InputError("No such.")
        return [text.upper() for text in texts]

    async def ask():
        joining, asked = Joining(), [("a", None), ("b", "other"), ("c", None)]
        waiting = (joining.ask(answer, *question) for question in asked)
        return await asyncio.gather(*waiting, return_exceptions=True)

    first, failure, last = asyncio.run(ask())
    assert (first, last, sorted(calls)) == ("A", "C", [["a", "c"], ["b"]])
    assert isinstance(failure, InputError)
