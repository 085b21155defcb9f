"""A table's header, sheets and columns are found from its content, and the rest is named."""

from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest
from conftest import write

from graphcat import Columns
from graphcat.documents.choices import Choices
from graphcat.documents.reading import read_documents
from graphcat.errors import InputError
from graphcat.files.file import File, Problem
from graphcat.files.profiles import Profile, kind_of
from graphcat.progress import Progress

A = "The desk lamp starts to flicker after an hour of use."
B = "I ordered the green rug and a red one came instead."
C = "The form will not save my new street name at all."
D = "Your driver left the box out in the rain all night."


class Reading(Progress):
    def __init__(self, path, choices=None, **columns):
        self.notes = ""
        choices = choices or Choices()
        choices.given = Columns(**columns)
        items = list(read_documents(File.at(path), choices, Path.cwd(), self))
        self.problems = " ".join(str(item) for item in items if isinstance(item, Problem))
        self.documents = [d for d in items if not isinstance(d, Problem) and not d.is_blank]

    def note(self, message):
        self.notes += message + "\n"

    def __getitem__(self, attribute):
        assert self.problems == ""
        return [getattr(document, attribute) for document in self.documents]


def table(*lines, **columns):
    return Reading(write("t.csv", "\n".join(lines)), **columns)


def workbook(sheets, hidden=(), merged=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
        for area in merged:
            sheet.merge_cells(area)
    book.save("book.xlsx")
    return "book.xlsx"


@pytest.mark.parametrize(
    ("cell", "kind"),
    [
        ("1.234,5", "number"),
        ("14/Mar/24 9:05 AM", "date"),
        ("2024-03-01T09:00:00Z", "date"),
        ("INC001", "code"),
        ("n/a", "empty"),
        ("Wool hat", "phrase"),
        (A, "prose"),
        ("我两周前退回了水壶但是到现在还没有收到退款", "prose"),
    ],
)
def test_a_cell_has_a_kind(cell, kind):
    assert kind_of(cell) == kind


def test_columns_show_how_they_relate():
    ids, parents = Profile("", ["1", "2", "3"]), Profile("", ["", "1.0", "1"])
    assert (parents.refers_to(ids), ids.refers_to(ids)) == (1, 0)
    assert ids.determines(parents) and not Profile("", ["a", "a", "b"]).determines(ids)


@pytest.mark.parametrize(
    "lines",
    [
        ["Sent,About what?,Go on", f"2024-01-05,Praise,{A}", f"2024-01-06,Question,{B}"],
        ["Sort,They wrote", f"Feedback,{A}", f"Review,{B}"],
        ["Nr,Art,Worum es geht", f"1,Comment,{A}", f"2,Book,{B}"],
        ["Feedback", "Made by,Ana", "", "Sort,They wrote", f"Praise,{A}", f"Blame,{B}"],
        ["Name,2023,2024,Remarks", f"Ana,5,6,{A}", f"Bo,7,8,{B}"],
    ],
)
def test_the_header_is_the_row_that_is_unlike_the_rest(lines):
    assert table(*lines)["text"] == [A, B]


def test_titles_totals_and_repeated_headers_are_named_and_spoil_no_type():
    header = "id,text,cost"
    read = table("Costs in May", header, f"1,{A},5", header, f"2,{B},7", "Total,,12", "Made by Ana")
    assert read["fields"] == [{"cost": 5}, {"cost": 7}]
    assert all(f"line {line} (" in read.notes for line in (1, 4, 6, 7))


def test_an_answer_that_reads_like_a_total_is_kept():
    assert table("text,stars", f"{A},1", f"{B},2", "Average,3")["text"] == [A, B, "Average"]


def test_a_first_row_with_gaps_is_no_second_header():
    read = table("id,sent,stars,text", "1,,,Too slow", f"2,2024-01-05,4,{A}", f"3,2024-01-06,5,{B}")
    assert read["id"] == ["1", "2", "3"]


def test_a_first_row_that_is_plainly_data_is_a_document():
    read = table(f"2024-01-05,3,{A}", f"2024-01-06,4,{B}", f"2024-01-07,4,{C}")
    assert read["text"] == [A, B, C] and "no header" in read.notes


def test_a_doubtful_header_is_asked_about():
    assert "Add --no-header, or --header-row 1" in table(A, B, C).problems
    assert table(A, B, C, header_row=0)["text"] == [A, B, C]
    assert table(A, B, C, header_row=1)["text"] == [B, C]


def test_a_stated_header_is_found_again_in_next_weeks_file():
    choices, rows = Choices(), f"Shop,Said\nNorth,{A}\nSouth,{B}\n"
    assert Reading(write("a.csv", "Week,One\n" + rows), choices, header_row=2)["text"] == [A, B]
    later = Reading(
        write("b.csv", "Week,Two\nBy,Ana\n" + rows), Choices.load(None, choices.saved())
    )
    assert later["fields"] == [{"Shop": "North"}, {"Shop": "South"}]


@pytest.mark.parametrize(
    "headings",
    [
        ["EndDate,Score,ResponseId,Q7", "End Date,Score,Response ID,Why?", '"{""a"":1}",' * 3],
        ["EndDate,Score,Respondent ID,Why?", ",,,Open-Ended Response"],
    ],
)
def test_further_rows_of_headings_are_no_documents(headings):
    read = table(*headings, f"2024-01-05,3,R_1,{A}", f"2024-01-06,4,R_2,{B}")
    assert (read["id"], read["text"]) == (["R_1", "R_2"], [A, B])
    assert read["fields"][0] == {"EndDate": date(2024, 1, 5), "Score": 3}
    assert "more headings: line 2" in read.notes


@pytest.mark.parametrize(
    ("header", "rows", "first"),
    [
        ("number,short_description,description", ["N1,Bad lamp,", "N2,Rug,"], ("N1", "Bad lamp")),
        ("ID,Name,Description", ["1,Desk Lamp,", "2,Green Rug,"], ("1", "Desk Lamp")),
        ("user_id,tweet_id,tweet", ["7,901,", "8,902,"], ("901", "")),
        ("UT (Unique ID),Article Title,Abstract", ["X:1,Lamps,", "X:2,Rugs,"], ("X:1", "Lamps")),
        ("ID,UT,TI,AB", ["A; B,XY:01,On lamps,", "C,XY:02,On rugs,"], ("XY:01", "On lamps")),
        ("Id,Description,Review Text", ["1,Desk lamp,", "2,Green rug,"], ("1", "")),
        ("id,Name,Comments,Story", ["1,Ana Example,4,", "2,Bo Sample,0,"], ("1", "")),
    ],
)
def test_roles_come_from_cells_and_headings(header, rows, first):
    read = table(header, rows[0] + A, rows[1] + B)
    assert read["text"] == [A, B]
    assert (read["id"][0], read["title"][0]) == first


@pytest.mark.parametrize("heading", ["customer_id", "Order number", "Nr", ""])
def test_what_may_recur_next_week_is_no_id(heading):
    assert table(f"{heading},text", f"1,{A}", f"2,{B}")["naming"] == ["text", "text"]


def test_a_likely_id_that_repeats_far_down_is_not_taken():
    rows = [f"{n},{A}" for n in (*range(400), 7)]
    assert table("tweet_id,text", *rows)["naming"] == ["text"] * 401


def test_a_column_that_is_filled_only_far_down_is_found():
    rows = [f"{n},3,{A * (n == 700)}" for n in range(800)]
    assert table("id,stars,Why so?", *rows)["text"] == [A]


def test_names_and_citations_are_not_the_text():
    cells = (
        '"Example A, Sample B, Test C, Other D.",J Ex. 2020 Mar 1;12(3):45. doi: 10.0/a. Epub 2020'
    )
    read = table("PMID,Title,Authors,Citation", f"7,On lamps,{cells}", f"8,On rugs,{cells}")
    assert (read["id"], read["title"], read["text"]) == (
        ["7", "8"],
        ["On lamps", "On rugs"],
        ["", ""],
    )


def test_the_only_prose_beside_a_title_is_the_text():
    read = table("Handle,Title,Body (HTML),Size", f"lamp,Lamp,{A},S", "lamp,,,M", f"rug,Rug,{B},S")
    assert read["text"] == [A, B]


def test_every_column_is_accounted_for():
    notes = table("id,text,team,spare,reply", f"1,{A},North,,{C}", f"2,{B},South,,{D}").notes
    assert "kept as properties: team, reply." in notes and "left out as empty: spare." in notes
    assert "prose in reply is not tagged" in notes and "--question-column" in notes


def test_a_date_may_have_a_named_month_and_a_short_year():
    fields = table("text,Created", f"{A},14/Mar/24 3:05 PM")["fields"]
    assert fields == [{"Created": datetime(2024, 3, 14, 15, 5)}]


def test_quotes_join_no_rows_of_a_tab_separated_file():
    texts = ['"Never again, she said', "Too slow", 'It measures 15"', '"Open to the end']
    write("t.tsv", "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts)))
    assert Reading("t.tsv")["text"] == texts
    assert Reading(write("t.tsv", 'id\ttext\n1\t"Two\nlines"\n2\tOne\n'))["text"][0] == "Two\nlines"


def test_bars_within_long_texts_are_not_the_separator():
    text = "\n".join(["a | b"] * 300)
    assert table("id,text", f'1,"{text}"', f'2,"{text}"')["text"] == [text, text]


TICKETS = [["id", "state", "text"], [1, "open", A], [2, "shut", B]]
SIDE_SHEETS = {
    "Read me": [["About this file"], ["It was made in May for the support team to use."]],
    "Tickets": TICKETS,
    "States": [["Code", "Description"], ["open", "Nobody has replied"], ["shut", "It is solved"]],
    "Fields": [["Field", "Description"], ["state", "How far the work has come by now."]],
    "Counts": [["state", "count"], ["open", 1], ["shut", 1]],
    "Reviews": [["Stars", "What they wrote"], [1, C]],
    "Old": [["id", "text"], [9, D]],
}


def test_side_sheets_and_hidden_ones_are_named_and_not_read():
    read = Reading(workbook(SIDE_SHEETS, hidden=["Old"]))
    assert read["text"] == [A, B, C]
    assert "left out: 'Read me', 'States', 'Fields', 'Counts', 'Old' (hidden)" in read.notes


def test_a_chosen_sheet_is_read_and_remembered():
    choices, book = Choices(), workbook(SIDE_SHEETS, hidden=["Old"])
    assert Reading(book, choices, sheets=["old"])["text"] == [D]
    assert Reading(book, choices)["text"] == [D]
    assert "The sheets are Read me, Tickets" in Reading(book, sheets=["New"]).problems


def test_sheets_with_the_same_ids_are_kept_apart_whichever_is_read():
    book = workbook({"May": TICKETS, "June": [TICKETS[0], [1, "open", C], [2, "open", D]]})
    assert Reading(book)["id"] == ["May/1", "May/2", "June/1", "June/2"]
    assert Reading(book, sheets=["June"])["id"] == ["June/1", "June/2"]


def test_a_sheet_that_repeats_rows_holds_the_same_documents():
    assert Reading(workbook({"All": TICKETS, "Open": TICKETS[:2]}))["id"] == ["1", "2", "1"]


def test_a_merged_cell_fills_all_its_rows():
    book = workbook({"Sheet": [*TICKETS, [3, "shut", C]]}, merged=["B2:B3"])
    assert [fields["state"] for fields in Reading(book)["fields"]] == ["open", "open", "shut"]


SURVEY = ["id,age,Liked,Disliked", f"1,30,{A},{B}", f"2,41,,{C}", f"3,52,{D},Nothing"]
BOTH = Columns(questions=["Liked", "Disliked"])


def test_several_open_questions_are_asked_about():
    assert "Liked, Disliked. Choose with --text-column, or give --question-column" in (
        table(*SURVEY).problems
    )


def test_each_answer_is_a_document_tied_to_its_row():
    read = table(*SURVEY[:3], questions=["liked", "Disliked"])
    assert (read["id"], read["text"]) == (["1#Liked", "1#Disliked", "2#Disliked"], [A, B, C])
    assert read["fields"][2] == {"age": 41, "row_id": "2", "question": "Disliked"}


def test_answers_share_a_row_where_the_table_has_no_ids():
    read = table("Liked,Disliked", "All,All", "All,All", questions=BOTH.questions)
    first, second, third, _ = (fields["row_id"] for fields in read["fields"])
    assert first == second != third and len(set(read["id"])) == 4


def test_questions_cannot_go_with_a_text_column():
    with pytest.raises(InputError, match="--text-column"):
        Columns(text=["a"], questions=["b"])


def stored(ws):
    return {
        r["id"]: r["text"] for r in ws.query("MATCH (d:Document) RETURN d.id AS id, d.text AS text")
    }


def correct(ws, text):
    ws.add_taxonomy(write("topics.txt", "Checked\nUnchecked\n"))
    ws.correct(next(id for id, found in stored(ws).items() if found == text), "Checked")


def corrected(ws):
    return [r["text"] for r in ws.query("MATCH (d)-[:ABOUT]->() RETURN d.text AS text")]


@pytest.mark.parametrize("heading", ["id", "seat"])
def test_an_answer_keeps_its_correction_when_more_questions_are_read(ws, heading):
    header, rows = SURVEY[0].replace("id", heading), SURVEY[1:]
    ws.ingest(write("s.csv", "\n".join([header, *rows])), columns=Columns(text=["Disliked"]))
    correct(ws, B)
    assert ws.ingest("s.csv", columns=BOTH).new == 2
    assert ws.ingest(write("s.csv", "\n".join([header, *reversed(rows)]))).unchanged == 5
    assert sorted(stored(ws).values()) == sorted([A, B, C, D, "Nothing"]) and corrected(ws) == [B]


def test_documents_move_to_an_id_column_that_is_found_later(ws):
    ws.ingest(write("t.csv", f"tweet_id,text\n7,{A}\n8,{B}\n8,{C}\n"))
    correct(ws, B)
    ws.ingest(write("t.csv", f"tweet_id,text\n7,{A}\n8,{B}\n9,{C}\n"))
    assert stored(ws) == {"7": A, "8": B, "9": C} and corrected(ws) == [B]


def test_documents_move_when_a_sheet_with_the_same_ids_is_added(ws):
    ws.ingest(workbook({"May": TICKETS}))
    correct(ws, B)
    ws.ingest(workbook({"June": [TICKETS[0], [1, "open", C], [2, "open", D]], "May": TICKETS}))
    assert stored(ws) == {"May/1": A, "May/2": B, "June/1": C, "June/2": D}
    assert corrected(ws) == [B]


def test_equal_texts_in_two_files_are_two_documents(ws):
    for name, user in (("general", "U1"), ("random", "U2")):
        write(f"chat/{name}/day.jsonl", [{"user": user, "text": "The printer is jammed again"}])
    assert ws.ingest("chat").new == 2
