"""From an empty folder to an Excel file, in Chromium, with a real `graphcat serve`."""

import subprocess
import sys
from contextlib import contextmanager

import openpyxl
from conftest import ROOT, articles, gold_labels
from playwright.sync_api import expect

TOPICS = "Science\n  Space: rockets and planets\n  Wildlife\nSport > Tennis\nLeisure > Cooking"
PATHS = ("Science > Space", "Science > Wildlife", "Sport > Tennis", "Leisure > Cooking")


@contextmanager
def serving(folder):
    """Gives the link that it prints."""
    folder.mkdir()
    command = [sys.executable, "-m", "graphcat", "serve", "--port", "0", "--no-open"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def drop(page, name, content):
    files = page.evaluate_handle(
        """([name, content]) => {
            const files = new DataTransfer();
            files.items.add(new File([content], name));
            return files;
        }""",
        [name, content],
    )
    page.dispatch_event(".zone", "drop", {"dataTransfer": files})


def answer(page, keys):
    """Gives the id of the document that was asked about."""
    page.wait_for_selector(".check[aria-busy=false]")
    id = page.inner_text(".check .id")
    with page.expect_response("**/api/review/answer*") as reply:
        for key in keys:
            page.keyboard.press(key)
    assert reply.value.ok
    page.locator(".check .id").get_by_text(id, exact=True).wait_for(state="detached")
    return id


def export(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Export to Excel").click()
    download.value.save_as("exported.xlsx")
    header, *rows = openpyxl.load_workbook("exported.xlsx").worksheets[0].values
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_the_page_alone_leads_from_an_empty_folder_to_an_excel_file(db, page, folder):
    gold = {a["id"]: label for a, label in zip(articles(), gold_labels(), strict=True)}
    header, *lines = (ROOT / "examples/articles.csv").read_text("utf-8").splitlines()
    lines = [line for line in lines if gold[line.partition(",")[0]] in PATHS]
    given = [article for article in articles() if gold[article["id"]] in PATHS]
    errors = []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", errors.append)

    with serving(folder / "empty") as link:
        page.goto(link)
        drop(page, "articles.csv", "\n".join([header, *lines]))
        page.get_by_text(f"{len(given)} documents").wait_for()
        expect(page.get_by_role("checkbox", name="text", exact=True)).to_be_checked()
        page.get_by_label("Your topics").fill(TOPICS)
        page.get_by_text("7 topics").wait_for()
        page.get_by_role("button", name="Tag the documents").click()
        page.wait_for_selector(".working")
        page.reload()
        page.get_by_text(f"articles.csv: {len(given)} documents added.").wait_for()

        page.get_by_role("link", name="Check some tags").click()
        page.wait_for_selector(".check[aria-busy=false]")
        second = page.locator(".check .choice").nth(1).get_attribute("title")
        answers = {answer(page, "2"): second}
        answers[answer(page, "0")] = None
        answers[answer(page, [*"tennis", "Enter"])] = "Sport > Tennis"

        page.get_by_role("link", name="Overview").click()
        page.wait_for_selector(".overview .tree")
        page.wait_for_selector("#notice:empty", state="attached")  # the answers are learnt
        page.reload()
        number = page.locator("summary", has_text="Tennis").first.get_by_role("link").first
        count = int(number.inner_text())
        number.click()
        page.wait_for_selector(".documents li[data-id]")
        expect(page.locator(".documents li[data-id]")).to_have_count(count)
        tennis = export(page)

        page.get_by_role("link", name="Documents", exact=True).click()
        expect(page.locator(".documents li[data-id]")).to_have_count(len(given), timeout=60_000)
        rows = export(page)
        assert not errors and not page.outside
        page.goto("about:blank")

    assert list(rows[0]) == [*header.split(","), "tags", "confidence", "quote"]
    columns = ("id", "title", "text", "edition")
    assert [[row[c] for c in columns] for row in rows] == [[a[c] for c in columns] for a in given]
    tags = {row["id"]: row["tags"] for row in rows}
    assert len(answers) == 3 and {id: tags[id] for id in answers} == answers
    right = [id for id in tags.keys() - answers.keys() if tags[id] == gold[id]]
    assert len(right) > len(given) / 2
    assert len(tennis) == count > 0
    assert tennis == [row for row in rows if "Sport > Tennis" in (row["tags"] or "")]
