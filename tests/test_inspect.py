"""`inspect` shows how a file would be read."""

import json
from pathlib import Path

import pytest
from conftest import write

from graphcat import inspect

TICKETS = (
    "Report of March\nid,subject,description,opened,cost,owner\n"
    "T1,No refund,I sent the kettle back two weeks ago and have no refund.,2024-03-01,12.5,\n"
    "T2,Reset link,The reset link expires before I can choose a password.,2024-03-02,3,\n"
)


def test_a_table_is_shown_with_its_header_roles_types_and_first_rows(cli):
    lines = cli("inspect", write("a.csv", TICKETS)).stdout.splitlines()
    assert lines[:2] == ["a.csv: 2 documents", "CSV, utf-8, header on line 2"]
    assert [line.split()[:3] for line in lines[4:10]] == [
        ["id", "id", "text"],
        ["subject", "title", "text"],
        ["description", "text", "text"],
        ["opened", "property", "date"],
        ["cost", "property", "number"],
        ["owner", "property", "empty"],
    ]
    assert "Report of March" in "".join(lines) and "  [T1] No refund" in lines


def test_nothing_is_created(cli):
    before = set(Path().rglob("*"))
    cli("inspect", "examples")
    assert set(Path().rglob("*")) == before


def test_the_notes_are_those_of_an_ingest(cli):
    told = cli("ingest", write("a.csv", TICKETS), "--dry-run").stderr.splitlines()
    assert inspect("a.csv").documents.notes == told[:-2] != []


def test_a_taxonomy_is_shown_as_a_tree(cli):
    shown = cli("inspect", write("t.txt", "Health > Dentists\nHealth > Hospitals\nSport\n")).stdout
    assert shown.startswith("t.txt: a taxonomy of 4 categories, 2 at the top, 2 levels\n")
    assert "├── Health\n│   ├── Dentists\n" in shown and "--as" not in shown


@pytest.mark.parametrize(
    ("name", "content", "is_taxonomy", "also"),
    [
        ("a.txt", "Billing\nLogin\nShipping\n", True, "documents"),
        ("a.txt", "We met at noon and talked about the garden.\nThe roses need pruning soon.\n", False, None),
        ("a.csv", "id,text\n1,Thanks\n2,Too slow\n", False, "taxonomy"),
        ("a.md", "# Notes\n\nPut the <b> tag last.\n\nCut back old apple trees in late winter.\n", False, None),
        ("a.csv", "id,name,parent\n1,Health,\n2,Dentists,1\n", True, None),
        ("a.json", '{"Health": ["Dentists", "Hospitals"], "Sport": ["Golf", "Tennis"]}', True, None),
        ("a.csv", "name,description\nBilling,All about invoices and refunds that are late.\nLogin,All about passwords that do not work.\n", False, "taxonomy"),
    ],
)  # fmt: skip
def test_it_works_out_what_a_file_holds(name, content, is_taxonomy, also):
    found = inspect(write(name, content))
    assert (found.taxonomy is not None, found.also) == (is_taxonomy, also)


def test_the_other_reading_is_named_and_can_be_asked_for(cli):
    path = write("a.txt", "Billing\nLogin\n")
    assert "--as documents" in cli("inspect", path).stdout
    assert cli("inspect", path, "--as", "documents").stdout.startswith("a.txt: 1 document\n")


def test_a_folder_lists_like_files_once_and_what_is_skipped(cli):
    for name in ("a.txt", "b.txt", "c.xyz"):
        write(f"docs/{name}", "The roses need pruning soon.")
    shown = cli("inspect", "docs", code=3).stdout
    assert "a.txt and 1 file like it: 2 documents" in shown and "c.xyz: unsupported" in shown


def test_json_lines_are_for_programs(cli):
    flags = ["--format", "jsonl", "--limit", "1", "--id-column", "subject"]
    lines = cli("inspect", write("a.csv", TICKETS), *flags).stdout.splitlines()
    summary, part, *_, document = map(json.loads, lines)
    assert (summary["documents"], part["header"], document["id"]) == (2, 2, "No refund")


def test_control_codes_are_shown_as_text(cli):
    write("docs/a\x1b[2J.csv", "text,x\x9b\nThe roses need pruning\x9b soon.,\u202e1\n")
    assert not {"\x1b", "\x9b", "\u202e"} & set(cli("inspect", "docs").stdout)
