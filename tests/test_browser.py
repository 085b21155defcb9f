"""Neo4j Browser and the report, in real Chromium."""

from urllib.parse import parse_qs, urlsplit

import pytest
from conftest import write
from playwright.sync_api import expect

from graphcat import Workspace


def test_browse_draws_one_documents_network_in_our_colours(launched, page):
    launched.start(pinned=True)
    with Workspace(launched.workspace) as ws:
        ws.query("MATCH (n) DETACH DELETE n", write=True)
        id = 'R&D "one" \\'
        same = "Rocket launch: the probe, the telescope, the orbit."
        rows = [{"id": name, "title": "Rocket", "text": same} for name in (id, "b", "c", "d")]
        ws.run(write("t.txt", "Space\nCooking\n"), write("d.jsonl", rows))
        own_edges = len(ws.query("keyword_network", {"id": id}))
        login = ws.browse(id)
    page.goto(login.link)
    page.get_by_test_id("password").fill(login.password)
    page.get_by_test_id("connect").click()
    page.wait_for_function("() => localStorage['neo4j.grass']?.includes('F4A261')")
    page.get_by_test_id("editor-Run").click()
    expect(page.locator('g.node circle[fill="#F4A261"]')).to_have_count(1, timeout=60_000)
    expect(page.locator("g.node", has_text="Space")).to_have_count(1)
    page.wait_for_timeout(2000)  # Browser would now add the other documents' edges
    assert page.locator("g.relationship", has_text="NEAR").count() == own_edges > 0
    assert page.outside == []


@pytest.mark.parametrize(
    ("target", "ends"), [(None, {"topics"}), ("Science", {"Science", "Space"})]
)
def test_the_other_views_are_small_enough_to_read(tagged, target, ends):
    (cypher,) = parse_qs(urlsplit(tagged.browse(target).link).query)["arg"]
    paths = [row["path"] for row in tagged.query(cypher)]
    assert 15 < len(paths) <= 60 and all(any(end in str(path) for path in paths) for end in ends)


def test_report_keeps_text_as_text_and_fits_a_phone(tagged, cli, page, folder):
    title = "<img src=x onerror=\"document.title='run'\"> " + "long" * 40
    tagged.ingest(
        write(
            "x.jsonl",
            [{"id": "<b>x", "title": title, "text": "Medieval monks copied manuscripts."}],
        )
    )
    tagged.classify(new=True)
    cli("report", "--by", "date", "--gold", "examples/labels.csv")
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((folder / "report.html").as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    text = page.inner_text("body")
    assert all(
        part in text for part in ("<img src=x", "2025-03", "Surest", "Least sure", "(micro)")
    )
    assert page.locator("img").count() == 0 and page.outside == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
