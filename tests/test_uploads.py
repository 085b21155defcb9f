"""Uploaded files: where they wait, how they are previewed, and which documents they become."""

import io
import json
import tempfile
import zipfile
from contextlib import closing

import pytest
import xlsxwriter
from conftest import finished, write
from starlette.exceptions import HTTPException

from graphcat import Columns, limits
from graphcat.documents.choices import Choices
from graphcat.errors import InputError, NotFound
from graphcat.inspection.previews import preview
from graphcat.store.ingests import StoredDocuments
from graphcat.taxonomy.reading import read_text
from graphcat.taxonomy.typed import as_outline
from graphcat.web.service import uploads as waiting
from graphcat.web.service.advice import flags_in, without_flags

SPACE = "The probe reached orbit around Mars and sent its first pictures home."
BREAD = "Knead the dough for ten minutes, then let it rise in a warm kitchen."
RIVER = "Heavy rain made the river burst its banks, and the village was cut off."
TENNIS = "She won the final in straight sets after a long rally on match point."


@pytest.fixture
def temporary(folder, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(folder / "temporary"))
    (folder / "temporary").mkdir()
    return folder / "temporary"


@pytest.fixture
def uploads(temporary):
    with closing(waiting.Uploads()) as made:
        yield made


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def put(uploads, files):
    id = uploads.create()
    for name, content in files.items():
        with uploads.receiving(id, name) as receive:
            receive(as_bytes(content))
    return id


@pytest.fixture
def upload(uploads):
    return lambda files: uploads.lend([put(uploads, files)])[0][0]


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def table(*texts):
    return "id,text\n" + "".join(f'{id},"{text}"\n' for id, text in enumerate(texts, 1))


def stored(ws):
    return {
        r["id"]: r["text"] for r in ws.query("MATCH (d:Document) RETURN d.id AS id, d.text AS text")
    }


@pytest.mark.parametrize("name", ["../../a.txt", "/a.txt", "..\\..\\a.txt", "./a.txt"])
def test_a_name_cannot_choose_the_path(upload, folder, name):
    made = upload({name: SPACE})
    assert list(folder.rglob("a.txt")) == [made.folder / "a.txt"]


@pytest.mark.parametrize("name", ["..", ".env", "a.txt", "a.txt/b.txt", "x" * 300])
def test_a_name_that_cannot_be_kept_is_refused_without_the_path(uploads, temporary, name):
    id = put(uploads, {"a.txt": SPACE})
    with pytest.raises(InputError, match="Rename") as refusal, uploads.receiving(id, name):
        pass
    assert str(temporary) not in str(refusal.value)


def test_the_total_is_bounded_and_a_file_past_it_is_not_kept(uploads, temporary, monkeypatch):
    monkeypatch.setattr(limits, "UPLOADED_BYTES", 100)
    first = put(uploads, {"a.txt": SPACE})
    with pytest.raises(HTTPException, match="413"):
        put(uploads, {"b.txt": BREAD})
    assert [path.name for path in files_in(temporary)] == ["a.txt"]
    uploads.remove(first)
    put(uploads, {"b.txt": BREAD})
    assert [path.name for path in files_in(temporary)] == ["b.txt"]


def test_old_uploads_go_unless_they_are_in_use(uploads, temporary, monkeypatch):
    old, used = put(uploads, {"a.txt": SPACE}), put(uploads, {"b.txt": BREAD})
    uploads.lend([used])
    monkeypatch.setattr(waiting, "KEPT_SECONDS", -1)
    uploads.sweep()
    assert [path.name for path in files_in(temporary)] == ["b.txt"]
    with pytest.raises(NotFound):
        uploads.lend([old])
    uploads.close()
    assert not list(temporary.iterdir())


def test_a_table_reaches_only_its_own_upload_and_learns_nothing_of_other_files(upload, folder):
    secret = write(folder / "secret.txt", RIVER)
    names = ["a.txt", secret, folder / "absent.txt", "../../../../secret.txt", f"file://{secret}"]
    rows = "id,path\n" + "".join(f"{id},{name}\n" for id, name in enumerate(names))
    read = preview(upload({"t.csv": rows, "a.txt": SPACE}), Choices(Columns(file="path"))).read
    assert {document.text for document in read.first} == {SPACE}
    assert ["can name only the files in it" in p.cause for p in read.skipped] == [True] * 4


def test_an_unclear_table_is_previewed_with_its_columns(upload):
    made = upload({"s.csv": f'Liked,Disliked\n"{SPACE}","{BREAD}"\n"{RIVER}","{TENNIS}"\n'})
    found = preview(made, Choices())
    assert (found.table.columns, found.table.rows[0]) == (["Liked", "Disliked"], [SPACE, BREAD])
    cause = found.read.skipped[0].cause
    assert flags_in(cause) == ["text-column", "question-column"]
    assert without_flags(cause) == "the text could be in Liked, Disliked."
    assert preview(made, Choices(Columns(questions=found.table.columns))).read.count == 4


def test_a_preview_offers_the_lists_of_a_json_file(upload):
    lists = {"posts": [{"body": SPACE}, {"body": BREAD}], "replies": [{"body": RIVER}]}
    found = preview(upload({"a.json": json.dumps(lists)}), Choices())
    assert found.table.lists == ["posts", "replies"]
    assert flags_in(found.read.skipped[0].cause) == ["records"]


def test_a_preview_shows_the_sheet_that_is_read(upload):
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        book.add_worksheet("About").write_column(0, 0, ["Exported in May", "By the team"])
        book.add_worksheet("Answers").write_column(0, 0, ["text", SPACE, BREAD])
    shown = preview(upload({"a.xlsx": data.getvalue()}), Choices()).table
    assert (shown.sheets, shown.sheet) == (["About", "Answers"], "Answers")
    assert shown.rows == [[SPACE], [BREAD]]


def test_typed_topics_may_mix_paths_indentation_and_descriptions():
    typed = "Staff\n\tNurses\nFood>Meals: Hot > cold\n  Lunch\n\nStaff > Doctors: GPs too\nParking"
    tree = read_text(as_outline(typed))
    assert {tree.path[id]: tree[id].description for id in tree.ids} == {
        "Food": "",
        "Food > Meals": "Hot > cold",
        "Food > Meals > Lunch": "",
        "Parking": "",
        "Staff": "",
        "Staff > Doctors": "GPs too",
        "Staff > Nurses": "",
    }


def test_an_updated_upload_keeps_its_documents_and_corrections(ws, upload):
    ws.put_taxonomy("topics", ["Space", "Food"])
    files = {"t.csv": f'text,by\n"{SPACE}",Ann\n"{BREAD}",Bo\n,Cy\n', "in/a.txt": RIVER}
    ws.ingest_upload(upload(files))
    ws.correct_many(list(stored(ws)), "Space")
    assert ws.ingest_upload(upload(files)).unchanged == 3
    files = {"t.csv": files["t.csv"] + f'"{TENNIS}",Di\n', "in/a.txt": RIVER + " Help came."}
    done = ws.ingest_upload(upload(files))
    assert (done.new, done.changed, done.unchanged) == (1, 1, 2)
    assert len(ws.corrections()) == 3
    rows = [(row["file"], row["by"], row["text"]) for row in ws.export_rows(original=True)]
    assert rows[:2] + rows[3:] == [
        ("t.csv", "Ann", SPACE),
        ("t.csv", "Bo", BREAD),
        ("t.csv", "Di", TENNIS),
        ("in/a.txt", None, RIVER + " Help came."),
    ]
    assert rows[2][1] == "Cy"


def test_another_file_of_the_same_name_overwrites_nothing(ws, upload):
    ws.ingest(write("a.txt", SPACE))
    for text in (BREAD, RIVER, BREAD + " Then bake it."):
        ws.ingest_upload(upload({"a.txt": text}))
    ws.ingest("a.txt")
    expected = {"a.txt": SPACE, "uploaded/a.txt": BREAD + " Then bake it."}
    assert stored(ws) == expected | {"uploaded/a.txt-2": RIVER}


def test_an_upload_into_a_large_store_fetches_no_unrelated_document(ws, upload, monkeypatch):
    def find(self, by, values):
        found = list(usual(self, by, values))
        fetched.extend(found)
        return found

    ws.ingest("examples/articles.csv")
    fetched, usual = [], StoredDocuments.find
    monkeypatch.setattr("graphcat.identity.files._SMALL", 50)
    monkeypatch.setattr(StoredDocuments, "find", find)
    assert ws.ingest_upload(upload({"a.txt": RIVER})).new == 1 and fetched == []


def test_tables_of_one_name_are_kept_apart_and_each_can_be_updated(ws, upload):
    ws.ingest(write("t.csv", table(SPACE)))
    with pytest.raises(InputError, match=r"^t\.csv: its ids"):
        ws.ingest_upload(upload({"t.csv": table(BREAD)}))
    for content in (table(BREAD), table(RIVER), table(BREAD, TENNIS)):
        ws.ingest_upload(upload({"t.csv": content}), clash="keep_both")
    ws.ingest("t.csv")
    assert stored(ws) == {"1": SPACE, "t/1": BREAD, "t/2": TENNIS, "t-2/1": RIVER}


def test_a_job_asks_before_it_overwrites_and_shows_only_the_files_own_names(temporary, served, ws):
    def send(name, content):
        id = served.client.post("/api/uploads").json()["id"]
        served.client.put(f"/api/uploads/{id}", params={"name": name}, content=content)
        return {"upload": id}

    def start(*documents):
        return finished(
            served.client, served.client.post("/api/start", json={"documents": documents})
        )

    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("t.csv", table(SPACE))
        archive.writestr("a.txt", RIVER)
        archive.writestr("b.pdf", "%PDF-1.4 cut short")
    first, second = send("in/all.zip", data.getvalue()), send("u.csv", table(BREAD))
    job = start(first, second)
    cause = "u.csv: its ids are those of quite different documents from in/all.zip/t.csv."
    assert (job["state"], job["error"]) == ("failed", cause)
    answers = ["keep_both", "replace", "edited", "columns_only"]
    assert job["result"]["question"] == second | {"answers": answers}
    assert job["result"]["added"][0]["problems"][0]["place"] == "in/all.zip/b.pdf"
    assert "graphcat-" not in json.dumps(job) and "--" not in json.dumps(job)
    assert start(second | {"clash": "keep_both"})["state"] == "done"
    assert stored(ws) == {"1": SPACE, "u/1": BREAD, "in/all.zip/a.txt": RIVER}
    assert not files_in(temporary)
