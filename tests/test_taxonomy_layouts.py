"""Taxonomies as classifications, tools and people lay them out."""

import json

import openpyxl
import pytest
from conftest import write

from graphcat import Layout
from graphcat.errors import InputError
from graphcat.taxonomy.reading import read_taxonomy

TREE = ["Food", "Food > Cake", "Food > Tea", "Sport", "Sport > Golf"]
OWL = "http://www.w3.org/2002/07/owl#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
PREFIXES = (
    f"@prefix : <urn:x:> . @prefix o: <{OWL}> . @prefix r: <{RDFS}> . @prefix s: <{SKOS}> .\n"
)


def coded(template, *codes):
    names = ("Food", "Cake", "Tea", "Sport", "Golf")
    return "".join(template.format(*pair) + "\n" for pair in zip(codes, names, strict=True))


def nested(name, children):
    def record(own, *below):
        return {name: own, children: [{name: child} for child in below]}

    return json.dumps([record("Food", "Cake", "Tea"), record("Sport", "Golf")])


LAYOUTS = {
    "bare-numbers.txt": coded("{} {}", "1", "1.1", "1.2", "2", "2.1"),
    "point-zero.txt": coded("{} {}", "1.0", "1.1", "1.2", "2.0", "2.1"),
    "word-bullets.txt": coded("{}\t{}", "•", "o", "o", "•", "o"),
    "word-letters.txt": coded("{}\t{}", "1.", "a.", "b.", "2.", "a."),
    "roman.txt": coded("{} {}", "I.", "A.", "B.", "II.", "A."),
    "dashes.txt": coded("{}{}", "", "— ", "— ", "", "— "),
    "drawn.txt": coded("{}{}", "", "├── ", "└── ", "", "└── "),
    "ranges.txt": coded("{} {}", "A00-A09", "A00", "A05", "B00-B09", "B01"),
    "tree-numbers.txt": coded("{1};{0}", "C01", "C01.100", "C01.250", "C02", "C02.100"),
    "slashes.txt": "/Food\n/Food/Cake\n/Food/Tea\n/Sport\n/Sport/Golf\n",
    "addresses.txt": "x://f  : Food\nx://f-1 : Food > Cake\nx://f-2 : Food > Tea\nx://s-1 : Sport > Golf\n",
    "chat.txt": "Here is a list for you:\n- Food\n  - Cake\n  - Tea\n- Sport\n  - Golf\n\nTell me if you need more.\n",
    "table.md": "| Topic | Subtopic |\n|--|--|\n| **Food** | Cake |\n| | Tea |\n| Sport | Golf |\n",
    "fenced.txt": "Sure!\n```\nname | parent\n--- | ---\nCake | Food\nTea | Food\nGolf | Sport\n```\nAnything else?\n",
    "dotted.csv": "code,name\n" + coded("{},{}", "1", "1.1", "1.2", "2", "2.1"),
    "prefixes.csv": "Code,Title\n" + coded("{},{}", "11", "111", "112", "31-33", "321"),
    "padded.csv": "Code,Title\n" + coded("{},{}", "10000", "10100", "10200", "20000", "20100"),
    "described.csv": "Code,Description\n" + coded("{},{}", "01", "01.1", "01.2", "02", "02.1"),
    "depths.csv": "Level,Name\n" + coded("{},{}", 1, 2, 2, 1, 2),
    "tiers.tsv": "Tier\tTopic Label\n" + coded("Tier {}\t{}", 1, 2, 2, 1, 2),
    "float-parents.csv": "id,name,parent_topic_id\n1,Food,\n2,Cake,1.0\n3,Tea,1.0\n4,Sport,\n5,Golf,4.0\n",
    "own-parents.csv": "id,parent,name\n1,1,Food\n2,1,Cake\n3,1,Tea\n4,4,Sport\n5,4,Golf\n",
    "unnamed-parents.csv": "nr,name,under\n7,Food,\n8,Cake,7\n9,Tea,7\n3,Sport,\n5,Golf,3\n",
    "pairs.csv": "Parent,Child\nFood,Cake\nFood,Tea\nSport,Golf\n",
    "codebook.csv": "Theme,Code,Definition\nFood,Cake,Baked and sweet\nFood,Tea,A hot drink\nSport,Golf,A slow game\n",
    "groups.csv": "Code,Comment,Code Group 1\nCake,,Food\nTea,,Food\nGolf,,Sport\n",
    "colons.csv": "value,tag,default\nFood::Cake,f_c,false\nFood::Tea,f_t,false\nSport::Golf,s_g,false\n",
    "backslashes.csv": "Name,Files\nFood\\\\Cake,3\nFood\\\\Tea,1\nSport\\\\Golf,2\n",
    "unheaded.csv": "Food,Cake\nFood,Tea\nSport,Golf\n",
    "german.csv": "Bereich;Thema;Text\nFood;Cake;Alles aus dem Ofen\nFood;Tea;Heiß und in Tassen\nSport;Golf;Auf einem grünen Rasen\n",
    "any-children.json": nested("name", "subs"),
    "any-name.json": nested("text", "children"),
    "any-keys.yaml": nested("caption", "kids"),
    "grouped.json": '{"version": "1", "parts": [{"name": "F", "all": [{"id": "f", "name": "Food", "parent_id": null, "children": [{"id": "c", "name": "Cake"}]}, {"id": "c", "name": "Cake", "parent_id": "f"}, {"id": "t", "name": "Tea", "parent_id": "f"}]}, {"name": "S", "all": [{"id": "s", "name": "Sport", "parent_id": null}, {"id": "g", "name": "Golf", "parent_id": "s"}]}]}',
    "unheaded-parents.csv": "1,Food,\n2,Cake,1\n3,Tea,1\n4,Sport,\n5,Golf,4\n",
    "wrapped.json": f'{{"version": 2, "data": {nested("name", "subs")}}}',
    "by-id.json": '{"1": "Food", "1.1": "Cake", "1.2": "Tea", "2": "Sport", "2.1": "Golf"}',
    "outline.opml": '<opml version="2.0"><body><outline text="Food"><outline text="Cake"/><outline text="Tea"/></outline><outline text="Sport"><outline text="Golf"/></outline></body></opml>',
    "classes.owl": PREFIXES
    + ':Food a o:Class . :c r:label "Cake"; r:subClassOf :Food . :Tea r:subClassOf :Food, [a o:Restriction] . :Sport r:subClassOf o:Thing . :Golf a o:Class; o:equivalentClass [o:intersectionOf (:Sport [a o:Restriction])] . :eats a o:ObjectProperty; s:prefLabel "eats" .',
    "transitive.ttl": PREFIXES
    + ':f s:prefLabel "Food" . :c s:prefLabel "Cake"; s:broaderTransitive :f . :t s:prefLabel "Tea"; s:broader :f . :s s:prefLabel "Sport"; s:narrowerTransitive :g . :g s:prefLabel "Golf" .',
}


def read(name, content, **layout):
    return read_taxonomy(write(name, content), layout=Layout(**layout))


def paths(name, content, **layout):
    return list(read(name, content, **layout).path.values())


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_tree(name):
    assert paths(name, LAYOUTS[name]) == TREE


@pytest.mark.parametrize(
    "names",
    [
        ["A. thaliana", "C. elegans", "E. coli"],
        ["1 star", "2 stars", "3 stars"],
        ["Billing", "Notes", "Privacy"],
        ["AC/DC", "Folk", "Pop/Rock"],
        ["2020 election", "2024 election"],
        ["Banking, Finance", "Health", "Trade"],
    ],
)
@pytest.mark.parametrize("name", ["t.txt", "t.csv"])
def test_names_that_only_resemble_markers_or_headings_stay_whole(name, names):
    assert paths(name, "\n".join(names)) == names


def test_a_name_in_an_outline_may_hold_the_separator():
    taxonomy = read("t.txt", "Loans\n  Small\n  Loans > 900 euros\nCards\n  Lost\n")
    assert taxonomy["Loans > Loans > 900 euros"].name == "Loans > 900 euros"
    assert taxonomy.children[None] == ["Cards", "Loans"]


def test_i_is_a_letter_after_h_and_a_numeral_elsewhere():
    letters = "".join(f"{letter}.\t{letter * 3}\n" for letter in "abcdefghi")
    taxonomy = read("t.txt", f"1.\tOne\n{letters}2.\tTwo\na.\tUp\ni.\tDown\n")
    assert {"One > iii", "Two > Up > Down"} <= set(taxonomy.ids)


@pytest.mark.parametrize(
    "ids", [range(1, 130), range(100, 260), [1, 2, 5, 12, 21], sorted(map(str, range(1, 30)))]
)
def test_row_numbers_are_no_hierarchy(ids):
    taxonomy = read("t.csv", "id,name\n" + "".join(f"{id},Topic {id}\n" for id in ids))
    assert max(taxonomy.level.values()) == 1


def test_one_point_ten_is_beside_one_point_one():
    rows = "".join(f"1.{n},Part {n}\n" for n in range(1, 13))
    assert read("t.csv", f"code,name\n1,All\n{rows}")["1.10"].parents == ("1",)


def test_a_digit_after_the_point_can_be_a_level():
    taxonomy = read("t.csv", "code,name\n01,Farms\n01.1,Crops\n01.11,Rice\n01.2,Trees\n")
    assert taxonomy.path["01.11"] == "Farms > Crops > Rice"


def test_namesakes_under_different_codes_stay_apart():
    found = paths("t.csv", "code,name\n1,Food\n1.1,Other\n2,Sport\n2.1,Other\n")
    assert found == ["Food", "Food > Other", "Sport", "Sport > Other"]


def test_a_third_level_needs_no_usual_heading():
    taxonomy = read(
        "t.csv", "Category,Subcategory,Thing\nCar,Wheel,Tyre\nCar,Wheel,Rim\nBus,Door,Step\n"
    )
    assert "Car > Wheel > Rim" in taxonomy.ids


def test_each_level_takes_the_code_beside_it():
    rows = "10,Food,1010,Cake\n10,Food,1020,Tea\n20,Sport,2010,Golf\n"
    taxonomy = read("t.csv", f"Segment,Segment Title,Family,Family Title\n{rows}")
    assert taxonomy.path == dict(zip(["10", "1010", "1020", "20", "2010"], TREE, strict=True))


def test_a_name_in_another_language_is_taken_if_it_is_the_only_one():
    assert read("t.csv", "uri,notation,label_sv\nurn:1,,bin\nurn:2,,träd\n").path == {
        "urn:1": "bin",
        "urn:2": "träd",
    }


def test_a_mapping_of_numbers_gives_ids_and_names():
    assert read("t.json", '{"0": "Food", "1": "Sport"}').path == {"0": "Food", "1": "Sport"}


@pytest.mark.parametrize(
    ("content", "flag", "layout", "path"),
    [
        ("code,name\n1,Food\n2,Sport\n21,Golf\n", "--by-code", {"by_code": True}, "Sport > Golf"),
        ("code,name\n1,Food\n2,Sport\n21,Golf\n", "--flat", {"flat": True}, "Golf"),
        ("Food,Cake\nSport,Golf\nSport,Judo\n", "--no-header", {"header_row": 0}, "Food > Cake"),
        (
            "name,x\nFood,1\nTea,2\nSport,1\nGolf,2\n",
            "--depth-column",
            {"depth_column": "x"},
            "Food > Tea",
        ),
        (
            "id,name,x\n1,Food,0\n2,Sport,0\n3,Golf,2\n",
            "--parent-column",
            {"parent_column": "x"},
            "Sport > Golf",
        ),
        (
            "Team,name\nRed,Tea\nBlue,Golf\nRed,Cake\nBlue,Judo\n",
            "--level-column",
            {"level_columns": ["team", "name"]},
            "Red > Tea",
        ),
    ],
)
def test_an_unclear_table_names_a_flag_that_settles_it(content, flag, layout, path):
    with pytest.raises(InputError, match=f"taxonomy add.*{flag}"):
        read("t.csv", content)
    assert path in paths("t.csv", content, **layout)


@pytest.mark.parametrize(
    ("name", "content", "note"),
    [
        ("t.csv", "name,owner\nFood,Kim\nSport,Kim\n", "Left out 1 column: owner."),
        ("t.json", '[{"name": "Food", "icon": "x", "subs": ["Tea"]}]', "Left out 1 key: icon."),
        ("t.txt", "# draft\nFood > Tea\n", 'Left out 1 line (a comment): 1 "# draft".'),
        (
            "t.ttl",
            LAYOUTS["classes.owl"],
            "Left out 1 kind (resources that are no categories): ObjectProperty (1).",
        ),
    ],
)
def test_what_is_left_out_is_named(name, content, note):
    assert note in read(name, content).notes


def test_a_page_of_remarks_is_not_the_taxonomy():
    workbook(
        About=[["Our topics"], ["Please ask before you change them."]], List=[["Food"], ["Sport"]]
    ).save("t.xlsx")
    taxonomy = read_taxonomy("t.xlsx")
    assert taxonomy.ids == ["Food", "Sport"]
    assert taxonomy.notes == ["Left out 1 sheet (see --sheet): About."]


def test_a_merged_cell_is_the_parent_of_all_its_rows():
    book = workbook(List=[["Category", "Name"], ["Food", "Cake"], [None, "Tea"], ["Sport", "Golf"]])
    book["List"].merge_cells("A2:A3")
    book.save("t.xlsx")
    assert read_taxonomy("t.xlsx").ids == TREE


def test_taxonomy_add_asks_between_sheets_and_prints_its_notes(db, cli):
    workbook(Old=[["name"], ["Tea"]], New=[["name"], ["Food"], ["Sport"]]).save("t.xlsx")
    assert "--sheet" in cli("taxonomy", "add", "t.xlsx", code=1).stderr
    said = cli("taxonomy", "add", "t.xlsx", "--sheet", "new").stderr
    assert "2 categories" in said and "Left out 1 sheet (see --sheet): Old." in said


def test_xml_is_read_in_the_encoding_that_it_declares():
    text = f'<?xml version="1.0" encoding="ISO-8859-2"?><r:RDF xmlns:r="{RDF}" xmlns="{SKOS}"><Concept r:about="urn:1"><prefLabel>Łódź</prefLabel></Concept></r:RDF>'
    assert read_taxonomy(write("t.rdf", text, "iso-8859-2")).path == {"urn:1": "Łódź"}


def test_a_definition_is_its_sentence_and_not_an_address():
    text = f':t s:prefLabel "Tea"; s:definition :d . :d <{RDF}value> "A hot drink." .'
    assert read("t.ttl", PREFIXES + text)["urn:x:t"].description == "A hot drink."


def test_owl_reads_alike_in_both_xml_syntaxes():
    statements = f'<r:RDF xmlns:r="{RDF}" xmlns:s="{RDFS}" xmlns="{OWL}" xml:base="http://x.example/o"><Class r:about="#Food"/><Class r:about="#t"><s:label>Tea</s:label><s:subClassOf r:resource="#Food"/></Class></r:RDF>'
    axioms = f'<Ontology xmlns="{OWL}" ontologyIRI="http://x.example/o"><Prefix name="s" IRI="{RDFS}"/><Declaration><Class IRI="#Food"/></Declaration><SubClassOf><Class IRI="#t"/><Class IRI="#Food"/></SubClassOf><AnnotationAssertion><AnnotationProperty abbreviatedIRI="s:label"/><IRI>#t</IRI><Literal>Tea</Literal></AnnotationAssertion></Ontology>'
    expected = {"http://x.example/o#Food": "Food", "http://x.example/o#t": "Food > Tea"}
    assert read("a.owl", statements).path == read("b.owl", axioms).path == expected


def test_obo_terms_have_parents_definitions_and_synonyms():
    text = '[Term]\nid: X:1\nname: food\n[Term]\nid: X:2\nname: tea\ndef: "A \\"hot\\" drink." [X:9]\nsynonym: "chai" EXACT []\nis_a: X:1 ! food\n\n[Term]\nid: X:3\nname: old\nis_obsolete: true\n\n[Typedef]\nid: part_of\nname: part of\n'
    taxonomy = read("t.obo", text)
    assert taxonomy.path == {"X:1": "food", "X:2": "food > tea"}
    assert (taxonomy["X:2"].description, taxonomy["X:2"].synonyms) == ('A "hot" drink.', ("chai",))


def test_a_codebook_with_one_code_a_theme_keeps_both_levels():
    assert paths("t.csv", "Theme,Code\nFood,Tea\nSport,Golf\n") == [
        "Food",
        "Food > Tea",
        "Sport",
        "Sport > Golf",
    ]


def test_a_group_typed_in_capitals_once_is_the_same_group():
    assert paths("t.csv", "Category,Subcategory\nFood,Cake\nFOOD,Tea\nSport,Golf\n") == TREE


def test_ids_saved_as_decimals_are_whole():
    assert read("t.csv", "id,name,parent\n1.0,Food,\n2.0,Tea,1.0\n").ids == ["1", "2"]


def test_short_codes_beside_names_are_ids():
    assert read("t.csv", "Code,Description\nFD,Food\nSP,Sport\n").path == {
        "FD": "Food",
        "SP": "Sport",
    }


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.json", '[{"name": "Food", "subs": []}, {"subs": ["Golf"]}]', "at the top has no name"),
        ("t.csv", "code,title\n1,\n2,\n", "no column of names"),
        ("t.csv", "Our list\n\nFood\nSport\nTravel\n", "a title or a category"),
        ("t.csv", "Level,Name\n1,Food\n3,Tea\n", "follows no row of level 2"),
        ("t.obo", "[Term]\nid: X:1\nfood\n", "not valid OBO"),
    ],
)
def test_a_gap_is_refused_and_not_guessed_at(name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content)


def test_a_cell_merged_across_the_levels_is_one_category():
    book = workbook(List=[["Level 1", "Level 2"], ["Food"], ["Food", "Tea"]])
    book["List"].merge_cells("A2:B2")
    book.save("t.xlsx")
    assert read_taxonomy("t.xlsx").ids == ["Food", "Food > Tea"]


def test_a_hidden_sheet_is_named_and_can_be_chosen():
    book = workbook(Shown=[["Food"]], Old=[["Tea"]])
    book["Old"].sheet_state = "hidden"
    book.save("t.xlsx")
    assert read_taxonomy("t.xlsx").notes == ["Left out 1 sheet (hidden): Old."]
    assert read_taxonomy("t.xlsx", layout=Layout(sheet="old")).ids == ["Tea"]


def test_a_blank_parent_column_keeps_the_list_flat():
    assert paths("t.csv", "id,name,parent\n1,In/Out,\n1.1,In/Up,\n") == ["In/Out", "In/Up"]
