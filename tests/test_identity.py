"""What makes a document the same document, from one ingest to the next."""

import csv
import random
import shutil
from pathlib import Path

import pytest
from conftest import graph_of, texts, write

from graphcat import Columns, Workspace, batches
from graphcat.errors import InputError, WouldLoseWork
from graphcat.identity.likeness import Likeness
from graphcat.store import ingests

with open(Path(__file__).parents[1] / "examples/articles.csv", encoding="utf-8") as stream:
    ARTICLES = [{"title": row["title"], "text": row["text"]} for row in csv.DictReader(stream)]
FORM = "Sent through our enquiry form. Describe the matter below, and somebody from the service desk will reply within three days. "


def table(name, rows, numbered=None):
    rows = [({numbered: i} if numbered else {}) | row for i, row in enumerate(rows, 1)]
    Path(name).parent.mkdir(exist_ok=True)
    with open(name, "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return name


def folder_of(name, articles):
    for i, article in enumerate(articles):
        write(f"{name}/note {i}.txt", article["text"])
    return name


def stored(ws, what="d.text"):
    rows = ws.query(f"MATCH (d:Document) RETURN d.id AS id, {what} AS value")
    return {row["id"]: row["value"] for row in rows}


def corrected(ws, what="d.text"):
    return [r["value"] for r in ws.query(f"MATCH (d)-[:ABOUT]->() RETURN {what} AS value")]


@pytest.fixture
def ws(ws):
    ws.add_taxonomy(write("t.txt", "Checked\nUnchecked\n"))
    return ws


@pytest.mark.parametrize("roles", [["title"], [], ["region"]])
def test_a_table_without_text_adds_its_columns_and_keeps_the_rest(ws, roles):
    rows = [article | {"year": 2020, "region": "north"} for article in ARTICLES[:10]]
    ws.ingest(table("articles.csv", rows, "id"))
    owners = [{name: row[name] for name in roles} | {"owner": "sales"} for row in rows]
    assert ws.ingest(table("owners.csv", owners, "id")).changed == 10
    found = stored(ws, "[d.title, d.text, d.year, d.owner]")
    assert found["3"] == [rows[2]["title"], rows[2]["text"], 2020, "sales"]
    assert ws.ingest("articles.csv").unchanged == 10


def test_a_blank_cell_clears_a_column_but_never_a_text(ws):
    ws.ingest(write("t.csv", "id,text,state\n1,Printer jam,open\n2,Lost key,open\n"))
    ws.ingest(write("t.csv", "id,text,state\n1,,\n2,Lost key,shut\n"))
    assert stored(ws, "[d.text, d.state]") == {
        "1": ["Printer jam", None],
        "2": ["Lost key", "shut"],
    }


def test_a_column_of_prose_is_not_taken_for_the_text_unasked(ws):
    ws.ingest(table("a.csv", ARTICLES[:6], "id"))
    table("b.csv", [{"comment": article["text"]} for article in ARTICLES[6:12]], "id")
    with pytest.raises(InputError, match="--columns-only"):
        ws.ingest("b.csv")
    ws.ingest("b.csv", columns=Columns(only=True))
    assert stored(ws, "[d.text, d.comment]")["1"] == [ARTICLES[0]["text"], ARTICLES[6]["text"]]


def test_attached_texts_outlive_a_forgotten_flag_and_a_missing_file(ws):
    folder_of("files", ARTICLES[:3])
    rows = [{"abstract": f"Summary number {i}", "path": f"files/note {i}.txt"} for i in range(3)]
    ws.ingest(table("t.csv", rows, "id"), columns=Columns(file="path"))
    before = stored(ws)
    Path("files/note 1.txt").unlink()
    assert "file not found" in str(ws.ingest("t.csv").skipped[0])
    with pytest.raises(InputError, match=r"only parts.*--file-column"):
        ws.ingest("t.csv", reset=True)
    assert stored(ws) == before and ARTICLES[1]["text"] in before["2"]


def test_boilerplate_does_not_make_two_tables_one(ws):
    forms = [article | {"text": FORM + article["text"]} for article in ARTICLES]
    ws.ingest(table("north.csv", forms[:20], "id"))
    ws.correct("2", "Checked")
    before = graph_of(ws)
    with pytest.raises(InputError, match=r"south\.csv.*north\.csv.*--id-prefix"):
        ws.ingest(
            texts(first="It would be read before the refusal"),
            table("south.csv", forms[20:40], "id"),
        )
    assert graph_of(ws) == before
    assert ws.ingest("south.csv", replace=True).changed == 20
    assert corrected(ws) == [] and ws.query("MATCH ()-[t:TAGGED]->() RETURN t") == []


def test_a_corrected_text_is_not_rewritten_unasked(ws):
    ws.ingest(table("t.csv", ARTICLES[:9], "id"))
    ws.correct("9", "Checked")
    table("t.csv", [*ARTICLES[:8], ARTICLES[50]], "id")
    with pytest.raises(WouldLoseWork, match=r"9 .*--edited.*--replace"):
        ws.ingest("t.csv")
    ws.ingest("t.csv", edited=True)
    assert corrected(ws) == [ARTICLES[50]["text"]]


def test_shifted_row_numbers_take_corrections_and_keywords_along(ws):
    ws.ingest(table("t.csv", ARTICLES[:12], "#"))
    network = list(ws.keywords("9")) and ws.query("keyword_network", {"id": "9"})
    ws.correct("9", "Checked")
    done = ws.ingest(table("t.csv", ARTICLES[:3] + ARTICLES[4:12], "#"))
    assert (done.new, done.changed, done.moved) == (0, 0, 9)
    assert corrected(ws, "[d.id, d.text]") == [["8", ARTICLES[8]["text"]]]
    assert network and ws.query("keyword_network", {"id": "8"}) == network
    assert ARTICLES[3]["text"] in stored(ws).values()
    assert ws.ingest("t.csv", sync=True).removed == 1


def test_a_review_written_before_the_rows_shifted_corrects_nothing_else(ws):
    ws.ingest(table("t.csv", ARTICLES[:12], "#"))
    table("review.csv", [{"id": 9, "text": ARTICLES[8]["text"], "correct": "Checked"}])
    ws.ingest(table("t.csv", ARTICLES[1:12], "#"))
    with pytest.raises(InputError, match="no longer has this row's text"):
        ws.correct_from("review.csv")


@pytest.mark.parametrize("second", ["feb.csv", "jan.csv"])
def test_an_equal_text_in_another_months_table_is_another_document(ws, second):
    ws.ingest(write("jan.csv", "text,month\nNo signal,jan\nWrong size,jan\n"))
    ws.ingest(write(second, "text,month\nNo signal,feb\nLate again,feb\n"))
    assert sorted(stored(ws, "d.month").values()) == ["feb", "feb", "jan", "jan"]
    assert ws.ingest(second).unchanged == 2


def test_tables_with_no_column_in_common_share_no_row(ws):
    same = "The parcel came late and the box had been opened on its way here"
    ws.ingest(write("a.csv", f"seen,text\nyes,{same}\nno,Wrong size\nno,No signal\n"))
    ws.ingest(write("b.csv", f"branch,text\nYork,{same}\nBath,Late again\nHull,Too dear\n"))
    assert len(stored(ws)) == 6


@pytest.mark.parametrize("numbered", [None, "id"])
def test_sorting_equal_texts_moves_no_correction(ws, numbered):
    rows = [{"text": "No signal", "region": region} for region in ("north", "south", "west")]
    ws.ingest(table("t.csv", rows, numbered))
    ws.correct(next(id for id, r in stored(ws, "d.region").items() if r == "north"), "Checked")
    ws.ingest(table("t.csv", rows[::-1], numbered))
    assert corrected(ws, "d.region") == ["north"] and len(stored(ws)) == 3


def test_a_new_ticket_with_an_old_ones_text_is_new(ws):
    rows = [{"id": f"T-{7 * i}"} | article for i, article in enumerate(ARTICLES[:6])]
    ws.ingest(table("t.csv", rows))
    assert ws.ingest(table("t.csv", [*rows[1:], rows[0] | {"id": "T-99"}])).new == 1


def test_column_choices_are_remembered_and_add_no_duplicates(ws, cli):
    rows = [{"ref": f"r{i}"} | article for i, article in enumerate(ARTICLES[:6])]
    ws.ingest(table("week1.csv", rows[:5]))
    assert ws.ingest("week1.csv", columns=Columns(id="ref")).moved == 5
    said = cli("ingest", table("week2.csv", rows)).stderr
    assert "using --id-column ref, as before. Forget that with --reset" in said
    assert sorted(stored(ws)) == [row["ref"] for row in rows]
    cli("ingest", "week2.csv", "--reset")
    assert "as before" not in cli("ingest", "week2.csv").stderr and len(stored(ws)) == 6


def test_choosing_another_text_column_adds_no_duplicates(ws):
    rows = [{"text": f"Label {i}", "story": a["text"]} for i, a in enumerate(ARTICLES[:6])]
    ws.ingest(table("t.csv", rows))
    ws.ingest("t.csv", columns=Columns(text=["story"]))
    assert sorted(stored(ws).values()) == sorted(row["story"] for row in rows)


def test_renamed_files_and_folders_move_with_their_corrections(ws):
    ws.ingest(folder_of("docs", ARTICLES[:5]))
    ws.correct("docs/note 1.txt", "Checked")
    Path("docs/note 1.txt").rename("docs/tomatoes.txt")
    assert ws.ingest("docs").moved == 1
    Path("docs").rename("papers")
    write("papers/tomatoes.txt", ARTICLES[1]["text"] + " Feed them weekly.")
    Path("papers/note 4.txt").unlink()
    done = ws.ingest("papers", sync=True)
    assert (done.new, done.moved, done.removed) == (0, 4, 1)
    assert corrected(ws, "d.id") == ["papers/tomatoes.txt"]


def test_the_same_folder_on_another_machine_is_the_same_documents(ws, monkeypatch):
    ws.ingest(folder_of("docs", ARTICLES[:5]))
    shutil.copytree("docs", "laptop/docs")
    monkeypatch.chdir("laptop")
    monkeypatch.setattr("socket.gethostname", lambda: "laptop")
    Path("docs/note 4.txt").unlink()
    with Workspace() as other:
        done = other.ingest("docs", sync=True)
    assert (done.new, done.unchanged, done.removed) == (0, 4, 1)


def test_unrelated_folders_of_one_name_never_collide(ws, monkeypatch):
    ws.ingest(folder_of("docs", ARTICLES[:5]))
    ours = stored(ws)
    folder_of("theirs/docs", [ARTICLES[0], *ARTICLES[5:7]])
    monkeypatch.chdir("theirs")
    with Workspace() as other:
        assert other.ingest("docs", sync=True).new == 3
        assert other.ingest("docs", sync=True).unchanged == 3
        with pytest.raises(InputError, match=r"in another folder.*--name"):
            other.add_taxonomy(write("t.txt", "Tea\nCoffee\n"))
    assert stored(ws).items() >= ours.items() and "theirs/docs/note 1.txt" in stored(ws)


def test_removing_most_of_a_source_needs_yes(ws, cli):
    ws.ingest(folder_of("share", ARTICLES[:4]))
    shutil.rmtree("share")
    Path("share").mkdir()
    assert "4 of the 4 documents from share" in cli("ingest", "share", "--sync", code=1).stderr
    assert len(stored(ws)) == 4
    assert "4 removed" in cli("ingest", "share", "--sync", "--yes").stderr


def test_blank_answers_are_counted_and_do_not_stop_a_sync(ws, cli):
    ws.ingest(write("s.csv", "id,text\nr1,Kind nurses\nr2,Long wait\nr3,Cold food\n"))
    write("s.csv", "id,text\nr1,Kind nurses\nr2,Long wait\nr4,\n")
    assert "1 removed, 1 blank" in cli("ingest", "s.csv", "--sync").stderr


def test_a_dry_run_lists_the_plan_and_changes_nothing(ws, cli):
    ws.ingest(folder_of("docs", ARTICLES[:5]))
    before = graph_of(ws)
    Path("docs/note 0.txt").rename("docs/moved.txt")
    write("docs/note 1.txt", ARTICLES[1]["text"] + " More.")
    Path("docs/note 2.txt").unlink()
    write("docs/new.txt", ARTICLES[9]["text"])
    lines = cli("run", write("new.txt", "Tea\n"), "docs", "--sync", "--dry-run").stdout.splitlines()
    assert {"move   docs/note 0.txt -> docs/moved.txt", "add    docs/new.txt"} < set(lines)
    assert {"change docs/note 1.txt", "remove docs/note 2.txt"} < set(lines)
    assert graph_of(ws) == before


def test_a_dry_run_makes_no_workspace(cli):
    assert "100 new" in cli("ingest", "examples/articles.csv", "--dry-run").stderr
    assert not Path(".graphcat").exists()


@pytest.mark.parametrize("written", range(1, 6))
def test_a_renumbering_that_is_cut_short_is_finished_by_the_same_ingest(ws, monkeypatch, written):
    ws.ingest(table("t.csv", ARTICLES[:9], "#"))
    ws.correct("7", "Checked")
    table("t.csv", ARTICLES[8::-1], "#")
    write_batch, calls = ingests._write, iter(range(written))

    def dying(*given, **more):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        write_batch(*given, **more)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(batches, "BATCH", 3)
        patch.setattr(ingests, "_write", dying)
        ws.ingest("t.csv")
    ws.ingest("t.csv")
    assert stored(ws) == {str(9 - i): article["text"] for i, article in enumerate(ARTICLES[:9])}
    assert corrected(ws) == [ARTICLES[6]["text"]]


def test_wide_tables_are_written_in_batches_that_fit(ws):
    rows = [{"text": f"Row {i}"} | {f"c{n}": f"x{i}" for n in range(1900)} for i in range(300)]
    assert ws.ingest(table("wide.csv", rows, "id")).new == 300
    sizes = [len(batch) for batch in batches.batched(range(300), weight=lambda _: 255_000)]
    assert max(sizes) == 16


def test_next_months_short_answers_do_not_overwrite_a_deleted_files(ws):
    def month(name, first):
        answers = [
            "Yes",
            "No",
            "Too slow",
            "Fine",
            *(a["text"] for a in ARTICLES[first : first + 2]),
        ]
        return table(name, [{"text": t, "who": first + i} for i, t in enumerate(answers)])

    ws.ingest(month("jan.csv", 10))
    Path("jan.csv").unlink()
    assert ws.ingest(month("feb.csv", 20)).new == 6


def test_two_versions_in_one_folder_add_nothing_on_a_second_run(ws):
    table("d/v1.csv", ARTICLES[1:9], "#"), table("d/v2.csv", ARTICLES[:9], "#")
    assert [ws.ingest("d").new for _ in range(3)] == [9, 0, 0]


def test_editing_every_row_of_a_table_without_ids_adds_none(ws):
    ws.ingest(table("t.csv", ARTICLES[:8]))
    done = ws.ingest(table("t.csv", [a | {"text": a["text"] + " Thanks."} for a in ARTICLES[:8]]))
    assert (done.new, done.changed) == (0, 8)


def test_a_file_that_is_renamed_and_edited_at_once_moves(ws):
    ws.ingest(write("a.txt", ARTICLES[0]["text"]))
    Path("a.txt").unlink()
    ws.ingest(write("b.txt", ARTICLES[0]["text"] + " More."))
    assert list(stored(ws)) == ["b.txt"]


def test_one_copied_file_does_not_claim_an_absent_folder(ws):
    ws.ingest(folder_of("north", ARTICLES[:5]))
    Path("north").rename(".unmounted")
    assert ws.ingest(folder_of("south", ARTICLES[:1]), sync=True).removed == 0


def test_a_corrected_row_without_an_id_is_not_given_another_files_text(ws):
    folder_of("files", ARTICLES[:3])
    table("t.csv", [{"title": f"Paper {i}", "path": f"files/note {i}.txt"} for i in range(3)])
    ws.ingest("t.csv", columns=Columns(file="path"))
    ws.correct(next(id for id, t in stored(ws, "d.title").items() if t == "Paper 1"), "Checked")
    write("files/note 1.txt", ARTICLES[30]["text"])
    with pytest.raises(WouldLoseWork, match="--edited"):
        ws.ingest("t.csv")


@pytest.mark.parametrize(
    ("old", "new", "is_edit"),
    [
        ("My car was late", "The pay is late", False),
        ("환불 해 주세요 감사합니다", "오늘 축구 경기 정말 좋다 감사합니다", False),
        ("Printer jam", "Printer jam in tray 2", True),
        ("火箭成功发射，卫星进入轨道。", "火箭昨天成功发射，卫星进入预定轨道。", True),
    ],
)
def test_short_texts_are_edits_only_if_they_share_most_words(old, new, is_edit):
    assert Likeness([old], [new]).is_edit(old, new) == is_edit


def test_a_filtered_and_renumbered_copy_overwrites_nothing(ws):
    ws.ingest(table("all.csv", ARTICLES[:10], "#"))
    ws.ingest(table("some.csv", [*ARTICLES[:4], ARTICLES[8]], "#"))
    assert sorted(stored(ws).values()) == sorted(article["text"] for article in ARTICLES[:10])


class Week:
    """A user's documents, which change at random between ingests."""

    def __init__(self, seed, form):
        self.chance, self.form, self.name = random.Random(seed), form, "data0"
        self.unused = self.chance.sample(ARTICLES, len(ARTICLES))
        self.rows, self.columns = [], ["region"]
        for _ in range(10):
            self.add()

    def add(self):
        row = self.unused.pop() | {"person": len(self.unused), "edits": 0}
        if self.rows and self.form != "files" and self.chance.random() < 0.2:
            row |= {"title": "", "text": "Nothing to add"}
        self.rows.insert(self.chance.randint(0, len(self.rows)), row)

    def changes(self):
        kinds = ["add", "drop", "edit", "sort", "columns", "rename"]
        if self.form in ("row numbers", "files"):
            # Another text in the very same place is a rewrite, which has tests of its own.
            kinds.remove(self.chance.choice(["add", "drop"]))
        for _ in range(self.chance.randint(1, 3)):
            self.change(self.chance.choice(kinds))

    def change(self, kind):
        row = self.chance.choice(self.rows)
        if kind == "add":
            self.add()
        elif kind == "drop" and len(self.rows) > 7:
            self.rows.remove(row)
        elif kind == "edit" and row["title"]:
            row["text"] += f" Update {self.chance.randint(1, 99)}."
        elif kind == "sort":
            self.chance.shuffle(self.rows)
        elif kind == "columns":
            self.columns = self.chance.sample(
                ["region", "state", "owner"], self.chance.randint(0, 2)
            )
        elif kind == "rename":
            self.name = f"data{self.chance.randint(1, 999)}"

    def save(self):
        shutil.rmtree("in", ignore_errors=True)
        if self.form == "files":
            return folder_of(f"in/{self.name}", self.rows)
        rows = [
            ({"id": f"P-{3 * row['person']}"} if self.form == "ids" else {})
            | {name: row[name] for name in ("title", "text", "person")}
            | {name: f"{name} {row['person'] % 3}" for name in self.columns}
            for row in self.rows
        ]
        return table(f"in/{self.name}.csv", rows, "#" if self.form == "row numbers" else None)


@pytest.mark.parametrize("form", ["ids", "row numbers", "no ids", "files"])
@pytest.mark.parametrize("seed", range(4))
def test_no_sequence_of_changes_loses_or_misplaces_a_text_or_correction(ws, seed, form):
    week, expected, checked = Week(seed, form), {}, set()

    def person(row):
        return row["text"][:25] if form == "files" else row["person"]

    who = "left(d.text, 25)" if form == "files" else "d.person"
    for _ in range(8):
        ws.ingest(week.save())
        expected |= {person(row): row["text"] for row in week.rows}
        assert sorted(map(tuple, stored(ws, f"[{who}, d.text]").values())) == sorted(
            expected.items()
        )
        assert set(corrected(ws, who)) == checked
        id, chosen = week.chance.choice(sorted(stored(ws, who).items()))
        ws.correct(id, "Checked")
        checked.add(chosen)
        week.changes()
