"""Counts, splits and trends, on the page and in the report."""

import html
import re
from collections import Counter
from datetime import date, timedelta
from urllib.parse import parse_qs

import numpy as np
import pytest
from conftest import write
from playwright.sync_api import expect

from graphcat.corrections import Edit
from graphcat.documents.bins import ranges
from graphcat.documents.periods import periods
from graphcat.evaluation.trends import directions
from graphcat.store import documents, tags


def direction(*counts, total=200):
    return directions(np.array(counts)[:, None], np.full(len(counts), total))[0]


def test_a_steady_change_of_share_is_a_trend():
    assert [direction(10, 18, 25, 33, 41), direction(41, 33, 25, 18, 10)] == [1, -1]


def test_a_topic_that_grows_with_the_collection_is_no_trend():
    assert directions(np.array([[10], [40], [160]]), np.array([100, 400, 1600]))[0] == 0


def test_one_busy_month_is_no_trend():
    assert direction(*[20] * 11, 90) == 0


def test_chance_seldom_makes_a_trend_among_many_topics():
    random, totals = np.random.default_rng(0), np.full(24, 300)
    collections = (random.binomial(300, 0.02, (24, 200)) for _ in range(100))
    assert sum(directions(counts, totals).any() for counts in collections) <= 5


@pytest.mark.parametrize(
    ("days", "unit"), [(40, "week"), (400, "month"), (3000, "quarter"), (9000, "year")]
)
def test_a_longer_span_has_longer_periods(days, unit):
    assert periods({date(2001, 1, 1) + timedelta(n): 1 for n in range(days)}).unit == unit


def test_a_stray_date_does_not_stretch_the_chart_and_a_gap_stays():
    found = periods({date(1970, 1, 1): 1, date(2024, 1, 9): 99, date(2024, 4, 9): 99})
    assert [bin.label for bin in found.bins] == ["2024-01", "2024-02", "2024-03", "2024-04"]


def test_numbers_get_round_ranges():
    labels = [bin.label for bin in ranges(Counter(range(18, 90))).bins]
    assert labels[1:3] == ["10 to 19", "20 to 29"] and labels[-1] == "80 or more"


@pytest.fixture
def feedback(ws, db):
    """Parking grows, and Food shrinks. People gave the tags, so no model runs."""
    sites = ["North", "north", "<i>East</i>", '"West" ', "a=b", None]
    rows = [
        {
            "id": f"d{n}",
            "text": f"Comment number {n} is about the visit.",
            "when": f"2024-{n // 20 + 1:02}-{n % 20 + 1:02}T23:30:00Z" if n % 40 else "n/a",
            "site = x": sites[n % 6],
            "cost": n**3 / 7 - 5,
            "tag": [f"w{n % 50}", "all"][: 1 + n % 2],
        }
        for n in range(122)
    ]
    ws.ingest(write("feedback.jsonl", rows))
    ws.put_taxonomy("t", ["Access > Parking", "Access > Buses", "Food", "Wi-Fi"])
    taxonomy = ws.taxonomy()
    names = ["Parking" if n % 20 < n // 7 else "Food" if n % 9 else "Access" for n in range(119)]
    edits = [(f"d{n}", Edit([taxonomy.find(name)])) for n, name in enumerate(names)]
    edits.append(("d119", Edit(refuse=taxonomy.children[None])))
    tags.apply_edits(db, taxonomy, edits, documents.existing(db, dict(edits)))
    return ws


def test_every_number_opens_the_documents_that_it_counts(feedback):
    fragment = feedback.overview(by=["site = x", "cost", "tag"], where=["cost>0"])
    links = set(re.findall(r'href="#/documents\?([^"]*)" data-count="(\d+)"', fragment))
    found = feedback._snapshot(None)
    for query, count in links:
        where = parse_qs(html.unescape(query))["where"]
        assert len(found.select(where)) == int(count), where
    assert len(links) > 150 and "and 11 more" in fragment and "<i>East" not in fragment

    counts = feedback.counts(by=["when", "site = x", "cost"])
    assert (counts.untagged.documents, counts.unclassified.documents) == (1, 2)
    for split in counts.splits:
        assert sum(group.documents for group in split.groups + split.others) == 120
    assert counts.splits[0].trends["Access > Parking"] == "rising"
    assert counts.splits[0].trends["Food"] == "falling"


def test_the_report_takes_several_columns_and_has_no_links_or_scripts(feedback, cli, folder):
    cli("report", "--by", "cost", "--by", "site = x")
    report = (folder / "report.html").read_text("utf-8")
    assert all(part in report for part in ("Trends by month", "or more", "&lt;i&gt;East", "<svg"))
    assert "<blockquote>" in report and not re.search("<script|href=|src=|url\\(", report)


def test_an_analyst_finds_the_growing_topic_and_its_documents(feedback, served, page):
    assert served.client.get("/api/counts", params={"by": "nothing"}).status_code == 400
    reply = served.client.get("/api/counts", params={"by": "when", "where": "site = x=north"})
    assert reply.json()["documents"] == 42 and reply.json()["unchecked"] == "sample"

    page.goto(served.link)
    expect(page.locator("figure.rising h3")).to_have_text("Access")
    page.get_by_role("button", name="1 subtopic").click()
    expect(page.locator("figure.rising h3")).to_have_text("Parking")
    page.locator("summary .name", has_text="Food").click()
    expect(page.locator("blockquote").first).to_contain_text("is about the visit", timeout=60_000)
    page.get_by_role("button", name="Add a filter").click()
    page.locator("dialog select").first.select_option("site = x")
    page.locator("dialog input[list]").fill("north")
    page.keyboard.press("Enter")
    expect(page.locator(".figures a").first).to_have_text("42")
    page.locator(".figures a").first.click()
    expect(page).to_have_url(re.compile("#/documents.*north"))
    assert page.outside == []
