"""What is remembered of how a file was read, and what a reading accounts for."""

import json
import struct
from pathlib import Path

import pytest
from conftest import write
from test_document_readers import rows
from test_formats import compound

import graphcat
from graphcat import Columns, Progress
from graphcat.documents.choices import Choices
from graphcat.documents.finding import find_files
from graphcat.documents.many import read_files
from graphcat.files.file import Problem, in_encoding

GREEK = "Το δέμα άργησε πολύ και κανείς δεν απάντησε στο τηλέφωνο."
ANSWERS = ["My parcel is still at the depot.", "I sent the kettle back two weeks ago."]


class Reader(Progress):
    """Reads as successive ingests do, with only the saved choices passing between them."""

    saved = None

    def note(self, message):
        self.notes.append(message)

    def __call__(self, path, reset=False, **columns):
        self.notes, choices = [], Choices.load(Columns(**columns), self.saved)
        choices.reset = reset
        with find_files([path], choices.given) as found:
            files = in_encoding(found, choices.given.encoding)
            items = [item for _, item in read_files(files, choices, Path.cwd(), self)]
        self.saved = choices.saved()
        return [str(item) if isinstance(item, Problem) else item.text for item in items]


@pytest.fixture
def read():
    return Reader()


def test_an_encoding_is_remembered_for_its_file_until_reset(read):
    write("a.txt", GREEK, "cp737"), write("b.txt", GREEK, "cp1253")
    assert read("a.txt", encoding="cp737") == read("a.txt") == [GREEK]
    assert read.notes == ["a.txt: using --encoding cp737, as before. Forget that with --reset."]
    assert read("b.txt") == [GREEK]
    assert read("a.txt", reset=True) == read("a.txt") != [GREEK]


def test_an_encoding_follows_its_file_to_another_folder(read):
    read(write("a.txt", GREEK, "cp737"), encoding="cp737")
    Path("new").mkdir(), Path("a.txt").rename("new/a.txt")
    assert read("new") == [GREEK]


def test_a_remembered_encoding_does_not_garble_a_file_saved_since_in_utf_8(read):
    read(write("a.txt", GREEK, "cp737"), encoding="CP737")
    assert read(write("a.txt", GREEK)) == [GREEK]


def test_the_path_to_the_records_is_remembered(read):
    lists = {"open": [{"text": t} for t in ANSWERS], "closed": [{"text": GREEK}] * 3}
    write("a.json", json.dumps(lists))
    assert read("a.json", records="open") == read("a.json") == ANSWERS


def test_a_stated_encoding_reaches_a_mailbox(read):
    write("a.mbox", f"From a@x.test Mon Mar  3 09:00:00 2025\nSubject: Late\n\n{GREEK}\n", "cp737")
    assert read("a.mbox", encoding="cp737") == [GREEK]


def test_guessed_encodings_get_one_note(read):
    for number in range(6):
        write(f"old/{number}.txt", GREEK, "cp1253")
    write("old/new.txt", GREEK)
    write("old/page.html", f'<meta charset="windows-1253"><p>{GREEK}', "cp1253")
    read("old")
    (note,) = read.notes
    assert f"cp1253 for {Path('old/0.txt')} and 5 files like it." in note and "--encoding" in note


def test_a_web_page_named_xls_is_read_on_all_its_pages_and_names_its_other_tables(read):
    pages = (f"<table><tr><th>id<th>text<tr><td>{n}<td>{t}</table>" for n, t in enumerate(ANSWERS))
    write("a.xls", "<html><table><tr><td>Weekly report</table>\n" + "\n".join(pages))
    assert read("a.xls") == ANSWERS
    assert "a.xls: left out the page's other tables: line 1 ('Weekly report')." in read.notes


@pytest.mark.parametrize(
    "second",
    [
        ",,,Response,Please tell us in your own words what we could do better",
        ",,,Response,Tell us in your own words what we could do better.",
    ],
)
def test_a_second_row_of_headings_may_hold_a_long_phrase(read, second):
    header = "Respondent ID,Collector ID,Start Date,Your score?,What should we improve?"
    answers = (f"10{n},55,2024-03-0{n + 1},Good,{text}" for n, text in enumerate(ANSWERS))
    assert read(write("a.csv", "\n".join([header, second, *answers]))) == ANSWERS


def test_a_first_answer_that_lacks_two_figures_is_kept(read):
    first = "Nobody came to mend the boiler all week."
    answers = (f"{n + 3},2024-03-0{n + 1},{text}" for n, text in enumerate(ANSWERS))
    write("a.csv", "\n".join(["Score,Seen,Why?", f",,{first}", *answers]))
    assert read("a.csv") == [first, *ANSWERS]


def test_a_list_of_messages_gives_their_words_and_names_the_rest(read):
    turns = [{"role": "user", "seen": False, "at": 17, "content": t} for t in (ANSWERS[0], "No")]
    assert read(write("a.jsonl", json.dumps({"id": 1, "text": turns}))) == [f"{ANSWERS[0]}\nNo"]
    assert "a.jsonl: left out of the text in 'text': role, at." in read.notes


def test_outlook_mail_includes_an_attached_message():
    def message(header, subject, body):
        values = {0x0037001F: subject.encode("utf-16-le"), 0x1000001F: body.encode("utf-16-le")}
        listed = b"".join(struct.pack("<IIQ", key, 6, len(data)) for key, data in values.items())
        streams = {f"__substg1.0_{key:08X}": data for key, data in values.items()}
        return {"__properties_version1.0": bytes(header) + listed, **streams}

    attached = {"__substg1.0_3701000D": message(24, "Kettle", ANSWERS[1])}
    outer = message(32, "FW: Kettle", "Yours?") | {"__attach_version1.0_#00000000": attached}
    ((_, _, text, _),) = rows(write("a.msg", compound(outer)))
    assert text == f"Yours?\n\nForwarded message:\nKettle\n\n{ANSWERS[1]}"


def test_inspect_shows_a_page_break_as_a_space(cli):
    shown = cli("inspect", write("a.txt", "\f".join(ANSWERS)), "--as", "documents").stdout
    assert " ".join(ANSWERS) in shown


def test_a_survey_is_not_offered_as_a_taxonomy_of_its_choices():
    lines = (f"R_{n},{['Good', 'Bad'][n % 2]},{ANSWERS[n % 2]} Order {n}." for n in range(12))
    assert graphcat.inspect(write("a.csv", "\n".join(["ResponseId,Q1,Q2", *lines]))).also is None


@pytest.fixture
def survey(ws):
    ws.add_taxonomy(write("t.txt", "Cats\nDogs\n"))
    write("s.csv", "Response ID,Liked,Disliked\n1,The cats purr,The dogs bark\n2,,The dogs bite\n")
    ws.ingest("s.csv", columns=Columns(questions=["Liked", "Disliked"]))
    return ws


def corrected(ws):
    return sorted(
        ws.query("MATCH (d:Document)-[:ABOUT]->(c) RETURN d.id AS d, c.name AS c"), key=str
    )


def test_a_row_id_and_a_question_name_an_answer(survey):
    survey.correct_from(write("c.csv", "row_id,question,label\n1,liked,Cats\n1,Disliked,Dogs\n"))
    assert corrected(survey) == [{"d": "1#Disliked", "c": "Dogs"}, {"d": "1#Liked", "c": "Cats"}]


def test_a_row_id_alone_names_its_only_answer_and_else_is_asked_about(survey):
    result = survey.correct_from(write("c.csv", "Response ID,label\n1,Cats\n2,Dogs\n"))
    assert corrected(survey) == [{"d": "2#Disliked", "c": "Dogs"}]
    assert "has the answers 1#Disliked, 1#Liked" in result.skipped[0]


def test_an_id_column_is_found_beside_a_stated_text_column():
    write("a.csv", f"tweet_id,said\n71,{ANSWERS[0]}\n72,{ANSWERS[1]}\n")
    assert [id for id, *_ in rows("a.csv", text=["said"])] == ["71", "72"]
