from pathlib import Path

import pytest
from conftest import write
from test_formats import odt, zipped

from graphcat import Columns, limits
from graphcat.documents.choices import Choices
from graphcat.documents.finding import find_files
from graphcat.documents.many import read_texts

BEES, ROOF = "How a colony keeps its hive warm.", "The committee agreed to mend the roof."


def read(*paths, **columns):
    skipped, given = [], Columns(**columns)
    with find_files(paths, given) as files:
        found = {d.id: d.text for d in read_texts(files, Choices(given), Path.cwd(), skipped)}
    return found, list(map(str, skipped))


def test_an_archive_is_read_as_a_folder():
    inner = zipped({"c.txt": ROOF})
    litter = dict.fromkeys(["__MACOSX/f/a.txt", "f/.secret", ".git/HEAD"], "x")
    write(
        "in/a.zip",
        zipped(
            {
                "f/": "",
                "f/é.txt": BEES,
                "t.csv": "id,text\n7,Tea",
                "b.zip": inner,
                "d.odt": odt(),
                **litter,
            }
        ),
    )
    found, skipped = read("in")
    assert list(found) == ["in/a.zip/b.zip/c.txt", "in/a.zip/d.odt", "in/a.zip/f/é.txt", "7"]
    assert found["in/a.zip/f/é.txt"] == BEES and skipped == []


def test_no_path_leaves_the_archive(folder):
    write(
        "a.zip", zipped({"../../up.txt": BEES, f"{folder}/root.txt": ROOF, "..\\f\\w.txt": "Tea"})
    )
    assert set(read("a.zip")[0]) == {"a.zip/up.txt", f"a.zip{folder}/root.txt", "a.zip/f/w.txt"}
    assert not Path("root.txt").exists()


def test_a_table_in_an_archive_names_only_the_files_in_it(folder):
    write("outside.txt", ROOF)
    write(
        "a.zip",
        zipped(
            {"t.csv": f"id,title,file\n1,In,f/a.txt\n2,Out,{folder}/outside.txt", "f/a.txt": BEES}
        ),
    )
    found, (problem,) = read("a.zip", file="file")
    assert (found["1"], found["2"]) == (BEES, "") and "only the files in it" in problem


def test_a_damaged_member_does_not_stop_the_rest():
    data = bytearray(zipped({"a.txt": BEES, "b.txt": ROOF}))
    data[40] ^= 0xFF
    assert read(write("a.zip", bytes(data))) == (
        {"a.zip/b.txt": ROOF},
        ["a.zip/a.txt: cannot be unpacked (it is corrupt)."],
    )


def encrypted():
    data = bytearray(zipped({"a.txt": BEES}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped({"a.txt": BEES})[:-30], "cut short"),
        (lambda: zipped({}), "empty"),
        (encrypted, "encrypted"),
        (lambda: zipped({"a.txt": "a" * 2 * 10**6}), "past the limit of 1 MB"),
        (
            lambda: zipped(
                {"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"a.txt": BEES})})})}
            ),
            "nested",
        ),
    ],
)
def test_an_archive_that_cannot_be_read_is_listed(make, cause, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10**6)
    found, (problem,) = read(write("a.zip", make()), write("b.txt", ROOF))
    assert found == {"b.txt": ROOF} and cause in problem


def test_archives_inside_an_archive_share_its_limit(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10**6)
    inner = zipped({"a.txt": "word " * 120_000})
    found, (problem,) = read(write("a.zip", zipped({"1.zip": inner, "2.zip": inner})))
    assert len(found) == 1 and problem.startswith("a.zip/2.zip: unpacked, it is past the limit")


def test_sync_follows_the_files_of_an_archive(ws):
    kept = {"f/a.txt": BEES, "f/b.txt": ROOF, "song.mp3": "x"}
    ws.ingest(write("a.zip", zipped({**kept, "c.txt": "Green tea is steamed."})))
    done = ws.ingest(write("a.zip", zipped(kept)), sync=True)
    assert (done.unchanged, done.actions) == (2, [("remove", "a.zip/c.txt", "")])


def test_a_copy_does_not_take_a_document_from_its_archive(ws):
    ws.ingest(write("a.zip", zipped({"f/a.txt": BEES})))
    assert ws.ingest(write("a.txt", BEES)).actions == [("add", "a.txt", "")]
