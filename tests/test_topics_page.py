from conftest import tags_of, texts, write
from playwright.sync_api import expect


def test_topics_are_renamed_merged_added_and_removed_on_the_page(ws, served, page):
    topics = write("t.txt", "Pets > Cats\nPets > Dogs\nCars\n")
    ws.run(topics, texts(a="Cats purr", b="Dogs bark", c="Cars honk"), method="flat")
    ws.correct("c", "Cars")
    page.goto(served.link)
    page.goto(f"{served.address}/#/topics")
    dialog = page.get_by_role("dialog")

    def begin(topic, edit):
        page.get_by_role("treeitem").get_by_text(topic, exact=True).click()
        page.get_by_role("button", name=edit, exact=True).click()

    def end(action):
        dialog.get_by_role("button", name=action).click()
        page.wait_for_selector("dialog", state="detached")

    begin("Cats", "Rename")
    dialog.get_by_label("New name", exact=True).fill("<b onclick=x()")
    end("Rename")
    begin("Dogs", "Merge")
    dialog.get_by_role("combobox").fill("onclick")
    page.keyboard.press("Enter")
    expect(dialog).to_contain_text("with its 1 document", timeout=30_000)
    end("Merge")
    assert ws.outline().taxonomies[0].behind == "answers"
    assert tags_of(ws)["a"] == tags_of(ws)["b"] != []

    begin("Cars", "Remove")
    dialog.get_by_label("Drop these answers").check()
    end("Remove")
    page.get_by_role("button", name="Add a topic").click()
    dialog.get_by_label("Name").fill("Boats")
    end("Add")
    page.get_by_text("The topics have changed").wait_for()
    page.get_by_label("Find a topic").fill("dogs")
    expect(page.get_by_role("treeitem")).to_have_text(["<b onclick=x() in Pets2"])
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the list").click()
    assert "Boats" in download.value.path().read_text("utf-8") and page.outside == []
