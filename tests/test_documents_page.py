"""The Documents part of the page, in Chromium."""

import openpyxl
from playwright.sync_api import expect

TEXT = "😀 <img src=x> The probe orbits Saturn, and a telescope saw the probe orbiting."


def test_a_person_finds_reads_corrects_exports_and_removes(tagged, served, page):
    tagged.add_documents([{"id": "a/b?#", "text": TEXT}])
    science = tagged.document_ids(where=["tag=Science"])
    tagged.correct(science[0], add=["Space"])
    before, failures = tagged.corrections(), []
    page.on("pageerror", lambda error: failures.append(error))
    page.goto(f"{served.link}#/documents?where=tag%3DScience")
    rows = page.locator(".list li")
    expect(rows).to_have_count(len(science), timeout=60_000)
    page.get_by_role("button", name="Remove the filter: Topic is Science").wait_for()

    with page.expect_download() as download:
        page.get_by_role("button", name="Export to Excel").click()
    download.value.save_as("tagged.xlsx")
    sheets = openpyxl.load_workbook("tagged.xlsx").worksheets[:-1]
    assert {cell.value for sheet in sheets for cell in sheet["A"][1:]} == set(science)

    page.get_by_label("Tick all on this page").check()
    page.get_by_role("button", name="Change topics").click()
    page.get_by_label("What to do").select_option("none")
    page.get_by_role("button", name="Change", exact=True).click()
    page.get_by_text("No document matches").wait_for()
    page.keyboard.press("u")
    page.get_by_text("Undone.").wait_for()
    assert tagged.corrections() == before

    page.keyboard.press("/")
    page.keyboard.type("saturn img")
    page.keyboard.press("Enter")
    page.locator(".prose mark.deciding").first.wait_for()
    assert page.locator(".prose").text_content() == TEXT
    assert page.locator(".prose mark.match").all_text_contents() == ["img", "Saturn"]
    page.locator(".network .core").wait_for()
    page.keyboard.press("t")
    page.keyboard.type("space\n")
    page.get_by_text("Tagged 1 document as Space.").wait_for()
    assert tagged.document("a/b?#").correction["only"]

    page.get_by_role("button", name="Remove this document").click()
    page.get_by_role("button", name="Remove", exact=True).click()
    page.get_by_text("None has these words. These are the closest in meaning.").wait_for()
    assert "a/b?#" not in tagged.document_ids()
    assert not failures
    assert not page.outside
