"""Bad input gets its cause, and a failure tells no more than it should. No store is needed."""

import socket
import threading
import time
from contextlib import nullcontext
from functools import partial

import pytest
from conftest import TOKEN
from starlette.testclient import TestClient

from graphcat import Workspace, limits
from graphcat.web.service import listening
from graphcat.web.service.app import create_app
from graphcat.web.service.guard import Keys
from graphcat.web.service.jobs import Jobs
from graphcat.web.service.problems import MEDIA_TYPE, for_clients

JSON = {"content-type": "application/json"}


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    return create_app(Workspace(tmp_path_factory.mktemp("empty") / "home"), TOKEN)


@pytest.fixture
def client(app):
    return TestClient(app, "http://127.0.0.1", headers={"authorization": f"Bearer {TOKEN}"})


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"text": "caf\xe9"}', "UTF-8"),
        (b'{"text": "\\ud83d"}', "not valid JSON"),
        (b'{"text": NaN}', "not valid JSON"),
        (b'{"text": 1e999}', "64 bits"),
        (b'{"text": 9223372036854775808}', "64 bits"),
        (b"[" * 60 + b"]" * 60, "nested"),
        (b"[" * 200_000, "recursion"),
        (b'{"txet": "a"}', "body.txet"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_malformed_body_is_refused_with_its_cause(client, body, cause):
    reply = client.post("/api/suggest", content=body, headers=JSON)
    assert (reply.status_code, reply.headers["content-type"]) == (400, MEDIA_TYPE)
    assert cause in reply.json()["detail"]


def test_json_that_is_sent_as_a_form_is_told_the_header(client):
    form = {"content-type": "application/x-www-form-urlencoded"}  # as `curl -d` says
    reply = client.post("/api/suggest", content=b'{"text": "a"}', headers=form)
    assert "Content-Type: application/json" in reply.json()["detail"]


@pytest.mark.parametrize("address", ["/api/jobs/%00", "/page/%00", "/api/jobs?taxonomy=caf%E9"])
def test_a_malformed_address_is_refused(client, address):
    assert client.get(address).status_code == 400


def test_a_chunked_body_is_refused_before_its_end(app, monkeypatch):
    monkeypatch.setattr(limits, "REQUEST_BYTES", 1000)
    head = f"POST /token/{TOKEN}/api/suggest HTTP/1.1\r\nHost: localhost\r\n"
    head += "Content-Type: application/json\r\nTransfer-Encoding: chunked\r\n\r\n"
    with listening.listen("127.0.0.1", 0) as listener:
        server = listening.server_for(app)
        thread = threading.Thread(target=server.run, args=([listener],))
        with socket.create_connection(listener.getsockname(), timeout=30) as connection:
            thread.start()
            try:
                connection.sendall(f"{head}800\r\n{' ' * 0x800}\r\n".encode())  # and no last chunk
                assert connection.recv(12) == b"HTTP/1.1 413"
            finally:
                server.should_exit = True
        thread.join()


def fail(*arguments, **options):
    raise KeyError("the words of a document")


def test_an_unexpected_failure_quotes_nothing(client, monkeypatch, caplog):
    monkeypatch.setattr(Workspace, "suggest", fail)
    reply = client.post("/api/suggest", json={"text": "a"})
    assert reply.status_code == 500 and "KeyError" in reply.json()["detail"]
    assert "KeyError" in caplog.text
    assert not {"words", "Traceback"} & set((reply.text + caplog.text).split())


def test_replies_name_no_folder_of_the_server(client, tmp_path_factory):
    detail = client.get("/api/status").json()["detail"]
    assert "no workspace" in detail and str(tmp_path_factory.getbasetemp()) not in detail
    assert for_clients(r"See C:\Users\a\console.log.") == "See console.log."
    assert for_clients("No document '/a/b'.") == "No document '/a/b'."


def test_the_key_for_the_browsers_command_line_works_once():
    keys = Keys(TOKEN)
    assert [keys.accept(key) for key in [keys.once] * 2 + [keys.link] * 2] == [1, 0, 1, 1]


def nothing_opened(progress):
    return nullcontext()


@pytest.mark.slow  # its jobs have the lowest priority, so other tests starve them
def test_the_same_work_waits_once_and_a_failed_job_prints_no_traceback(capfd):
    jobs, tidied, first_may_end = Jobs(nothing_opened), [], threading.Event()
    first = jobs.start("First", partial(int), first_may_end.wait)  # int(None) fails
    waiting = [jobs.start("Next", partial(repr), partial(tidied.append, n)) for n in range(3)]
    assert len(jobs.all()) == 2 and first.error is None
    first_may_end.set()
    while waiting[0].state in ("waiting", "running"):
        time.sleep(0.02)
    assert (first.state, first.status, waiting[2].result) == ("failed", 500, "None")
    assert tidied == [0, 1, 2] and "Traceback" not in capfd.readouterr().err


def test_the_openapi_document_gives_the_token_and_the_real_errors(client):
    document = client.get("/api/openapi.json").json()
    replies = document["paths"]["/api/suggest"]["post"]["responses"]
    assert {"bearer": []} in document["security"]
    assert "422" not in replies and list(replies["4XX"]["content"]) == [MEDIA_TYPE]
    assert document["paths"]["/api/health"]["get"]["security"] == []
