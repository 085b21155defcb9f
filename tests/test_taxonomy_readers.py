import json

import openpyxl
import pytest
from conftest import write

from graphcat import limits
from graphcat.errors import InputError
from graphcat.files.output import as_lines
from graphcat.taxonomy.reading import read_taxonomy
from graphcat.taxonomy.writing import parent_rows

PATHS = ["Food", "Food > Café", "Food > Tea", "Sport"]
SKOS = "http://www.w3.org/2004/02/skos/core#"
FORMS = {
    "paths.txt": "# a comment\nFood > Café\nFood>Tea\n\nSport\n",
    "numbered.txt": "1 - Food\n7 - Food > Café\n8 - Food > Tea\n2 - Sport\n",
    "outline.txt": "Food\n\tCafé: coffee, cake\n\tTea\nSport\n",
    "counted.txt": "1. Food\n1.1 Café\n1.2 Tea\n2. Sport\n",
    "list.md": "# My topics\n\n- **Food**\n  - Café\n  - Tea\n- Sport\n",
    "headings.md": "## Food\nThings to eat.\n* Café\n* Tea\n## Sport\n",
    "nested.json": '{"Food": {"Café": "coffee", "Tea": null}, "Sport": []}',
    "records.json": '{"name": "Mine", "categories": [{"name": "Food", "children": ["Café", "Tea"]}, {"name": "Sport"}]}',
    "flat.json": '[{"id": 1, "name": "Food", "parent": null}, {"id": 2, "name": "Café", "parent": 1}, {"id": 3, "name": "Tea", "parent": 1}, {"id": 4, "name": "Sport"}]',
    "nested.yaml": "Food:\n  - Café\n  - Tea\nSport:\n",
    "path.csv": "Path\nFood > Café\nFood > Tea\nSport\n",
    "parents.csv": "Our topics\n\nID;Name;Parent\n2;Café;1\n1; Food ;\n;;\n3;Tea;Food\n4;Sport;\n",
    "levels.tsv": "Level 1\tLevel 2\nFood\tCafé\n\tTea\nSport\t\n",
    "subs.csv": "Category,Subcategory\nFood,Café\nFood,Tea\nSport,\n",
    "concepts.ttl": f"""@prefix s: <{SKOS}> .
        <f> a s:Concept; s:prefLabel "Food"@en-GB, "Essen"@de; s:narrower <c>, <old> .
        <c> a s:Concept; s:prefLabel "Café"; s:altLabel "coffee shop"@en, "Kaffeehaus"@de .
        <old> a s:Concept; s:prefLabel "Drinks"; <http://www.w3.org/2002/07/owl#deprecated> true .
        <t> a s:Concept; s:prefLabel "Tea"@en, "Tee"@de; s:broader <old> .
        <s> a s:Concept; s:prefLabel "Sport"@en .""",
    "concepts.rdf": f"""<?xml version="1.0"?>
        <r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="{SKOS}">
        <Concept r:about="urn:f"><prefLabel>Food </prefLabel>
        <narrower><Concept r:about="urn:c"><prefLabel>Café</prefLabel></Concept></narrower></Concept>
        <Concept r:about="urn:t"><prefLabel>Tea</prefLabel><broader r:resource="urn:f"/></Concept>
        <Concept r:about="urn:s"><prefLabel>Sport</prefLabel></Concept></r:RDF>""",
    "remote.jsonld": json.dumps(
        {
            "@context": "https://context.invalid/never-fetched",
            "@graph": [
                {"@id": "urn:f", "prefLabel": {"en": "Food"}, "narrower": ["urn:c"]},
                {"@id": "urn:c", "skos:prefLabel": [{"@value": "Café", "@language": "en"}]},
                {"@id": "urn:t", "prefLabel": "Tea", "broader": {"@id": "urn:f"}},
                {"@id": "urn:s", "prefLabel": "Sport"},
                {"@id": "urn:x", "prefLabel": "Gone", "retired": "2020-01-01"},
            ],
        }
    ),
}


def paths(file, **options):
    return list(read_taxonomy(file, **options).path.values())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_tree(name, encoding):
    assert paths(write(name, FORMS[name].replace("\n", "\r\n"), encoding)) == PATHS


def test_excel_with_a_title_row():
    book = openpyxl.Workbook()
    for row in (["Topics"], [], ["id", "name", "parent"], [1, "Food"], [2, "Tea", 1]):
        book.active.append(row)
    book.save("topics.xlsx")
    assert read_taxonomy("topics.xlsx").path == {"1": "Food", "2": "Food > Tea"}


def test_annif_list_keeps_addresses_as_ids():
    assert read_taxonomy(write("a.tsv", "<urn:1>\tName\n<urn:2>\tTea\n")).ids == ["urn:1", "urn:2"]


def test_language_picks_labels_and_synonyms():
    german = read_taxonomy(write("c.ttl", FORMS["concepts.ttl"]), language="de")
    assert german.path["t"] == "Essen > Tee"
    assert german["c"].synonyms == ("Kaffeehaus",)


def test_outline_gives_descriptions():
    assert (
        read_taxonomy(write("t.txt", FORMS["outline.txt"]))["Food > Café"].description
        == "coffee, cake"
    )


def test_yaml_leaves_no_and_numbers_as_names():
    assert paths(write("t.yaml", "- No\n- 1.10\n")) == ["1.10", "No"]


def test_one_name_under_two_parents_is_two_categories():
    taxonomy = read_taxonomy(write("t.txt", "Cars > Safety\nFood > Safety\n"))
    assert len(taxonomy) == 4
    with pytest.raises(InputError, match="Cars > Safety, Food > Safety"):
        taxonomy.find("safety")


def test_several_parents_give_the_shortest_path_and_the_longest_level():
    taxonomy = read_taxonomy(write("t.csv", "id,name,parent\na,A,\nb,B,a\nc,C,b\nc,C,a\n"))
    assert (taxonomy.path["c"], taxonomy.level["c"]) == ("A > C", 3)
    assert taxonomy.find("A > B > C") == "c"


def test_written_csv_reads_back_the_same():
    data = [
        {"id": "1", "name": "=SUM", "description": 'a, "b"', "synonyms": ["x, y"]},
        {"id": "007", "name": "B > 5", "parent": ["1", "3"], "synonyms": ["p", "q"]},
        {"id": "3", "name": "C"},
    ]
    before = read_taxonomy(write("t.json", json.dumps(data)))
    with open("t.csv", "w", newline="") as stream:
        stream.writelines(as_lines(parent_rows(before), "csv"))
    assert read_taxonomy("t.csv").categories == before.categories


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.txt", "", "t.txt: the file is empty"),
        ("t.txt", "A\nA > > B\n", "line 2: a category has no name"),
        ("t.csv", "id,name,parent\n1,A,2\n2,B,1\n", r"line \d: a cycle: "),
        ("t.csv", "id,name,parent\n1,A,\n1,B,\n", r"line 3: duplicate id '1'.*line 2"),
        ("t.csv", "id,name,parent\n1,A,9\n", "line 2: the parent '9'"),
        ("t.json", '{"A": [\n', "line 1: not valid JSON"),
        ("t.json", "[" * 100_000, "nested too deeply"),
        ("t.txt", " > ".join("x" * 60), "more than 50 levels"),
        ("t.rdf", '<!DOCTYPE r [<!ENTITY a "a"><!ENTITY b "&a;&a;">]><r/>', "entities multiply"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files_name_the_place_and_the_cause(name, content, message):
    with pytest.raises(InputError, match=message):
        read_taxonomy(write(name, content))


def test_too_many_categories_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "CATEGORIES", 2)
    with pytest.raises(InputError, match="line 3: more than 2 categories"):
        read_taxonomy(write("t.txt", "A\nB\nC\n"))


def test_only_true_catch_alls_are_taken_for_them():
    taxonomy = read_taxonomy(write("t.txt", "Logic > Other Minds\nLogic > Misc. Logic\nOther\n"))
    assert list(filter(taxonomy.is_catch_all, taxonomy.ids)) == ["Logic > Misc. Logic", "Other"]
