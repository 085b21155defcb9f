"""Who may reach the service, and with how much."""

import httpx2
import pytest
from conftest import ROOT, TOKEN, finished

from graphcat import limits


@pytest.fixture
def stranger(served):
    with httpx2.Client(base_url=served.address, timeout=60, trust_env=False) as client:
        yield client


def test_only_what_holds_no_data_is_open(stranger):
    for path in ("/", "/page/shell.js", "/api/health", "/api/openapi.json"):
        assert stranger.get(path).status_code == 200
    for path in ("/api/workspace", "/api/workspace?token=wrong", "/token/wrong/api/workspace"):
        reply = stranger.get(path)
        assert reply.status_code == 401 and "wrong" not in reply.text


def test_the_token_is_taken_from_a_header_or_the_address(stranger):
    assert stranger.get("/api/workspace", headers={"authorization": f"Bearer {TOKEN}"}).is_success
    assert stranger.get("/api/workspace", auth=("anyone", TOKEN)).is_success
    assert stranger.get(f"/api/workspace?token={TOKEN}").is_success
    assert stranger.get(f"/token/{TOKEN}/api/workspace").is_success
    assert TOKEN not in stranger.get(f"/token/{TOKEN}/api/nothing").text


def test_the_link_sets_a_cookie_and_takes_the_token_out_of_the_address(stranger):
    reply = stranger.get(f"/?token={TOKEN}")
    cookie = reply.headers["set-cookie"]
    assert reply.headers["location"] == "/" and TOKEN not in cookie
    assert "HttpOnly" in cookie and "SameSite=strict" in cookie
    assert stranger.get("/api/workspace").is_success


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "rebound.example"},
        {"origin": "http://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_other_sites_are_refused_even_with_the_token(served, headers):
    assert served.client.get("/api/workspace", headers=headers).status_code == 403
    assert served.client.get("/api/workspace", headers={"origin": served.address}).is_success


def test_a_large_body_is_refused_by_its_stated_size(served, monkeypatch):
    monkeypatch.setattr(limits, "REQUEST_BYTES", 1000)
    assert served.client.post("/api/classify", content=b" " * 1001).status_code == 413


def test_a_job_reports_its_result_and_the_outline_follows(ws, served):
    client = served.client
    ws.add_taxonomy("examples/topics.txt")
    assert "no documents" in finished(client, client.post("/api/classify"))["error"]
    ws.ingest("examples/articles.csv")
    before = client.get("/api/workspace").json()
    assert finished(client, client.post("/api/classify"))["result"]["scored"] == 100
    after = client.get("/api/workspace").json()
    assert [found["taxonomies"][0]["behind"] for found in (before, after)] == ["unlearnt", None]
    assert before["revision"] != after["revision"]


def test_every_route_is_in_the_manual(served):
    manual = (ROOT / "docs/api.md").read_text("utf-8")
    for path in served.client.get("/api/openapi.json").json()["paths"]:
        last = path.rstrip("/").rpartition("/")[2]
        assert "{" in last or f"/{last}" in manual, path
