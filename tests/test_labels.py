"""Files of gold labels and corrections."""

import pytest
from conftest import write

from graphcat import GraphcatError
from graphcat.documents.choices import Choices
from graphcat.documents.label_cells import references
from graphcat.documents.labels import read_labels
from graphcat.taxonomy.reading import read_taxonomy


def labels(name, content, column=None):
    taxonomy = read_taxonomy(write("t.csv", "id,name\n1,Billing\n2,Login\n3,Shipping\n"))
    rows = read_labels(write(name, content), column, Choices(), taxonomy)
    return {row.id: references(row.cell, taxonomy) for row in rows}


def test_a_label_object_matches_by_name_and_not_by_another_programs_id():
    issues = [{"id": "a", "labels": [{"id": 2, "name": "Billing"}, {"id": 3, "name": "bug"}]}]
    assert labels("g.jsonl", issues) == {"a": ["Billing", "bug"]}


@pytest.mark.parametrize("column", [None, "kind", "kind.name"])
def test_a_single_label_object_matches_by_name(column):
    issues = [{"id": "a", "kind": {"id": 2, "name": "Billing"}}]
    assert labels("g.jsonl", issues, column) == {"a": ["Billing"]}


def test_labels_are_reached_by_path_through_lists():
    tasks = [{"id": "a", "notes": [{"result": [{"value": {"choices": ["Billing", "Login"]}}]}]}]
    assert labels("g.jsonl", tasks, "notes.result.value.choices") == {"a": ["Billing", "Login"]}


@pytest.mark.parametrize("column", [None, "Labels"])
@pytest.mark.parametrize("second", ["Labels", "Labels.1"])
def test_repeated_columns_all_count(second, column):
    found = labels("g.csv", f"id,Labels,{second}\na,Billing,Shipping\nb,,Login\n", column)
    assert found == {"a": ["Billing", "Shipping"], "b": ["Login"]}


def test_a_list_that_was_printed_into_a_cell_is_a_list():
    assert labels("g.csv", "id,labels\na,\"['Billing', 'Login']\"\n") == {"a": ["Billing", "Login"]}


def test_the_column_that_holds_categories_is_found_whatever_its_name():
    found = labels("g.csv", "id,stars,team,Queue\na,1,North,Billing\nb,2,South,login\n")
    assert found == {"a": ["Billing"], "b": ["login"]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,first,second\na,Billing,Login\n", "could be in first, second"),
        ("id,tags,queue\na,urgent,Login\n", "'tags' names no category, but 'queue' does"),
        ("id,team\na,North\n", "none holds the categories"),
    ],
)
def test_a_doubtful_label_column_is_asked_for(content, cause):
    with pytest.raises(GraphcatError, match=f"{cause}.*--label-column"):
        labels("g.csv", content)


def test_a_guess_is_never_taken_for_an_answer():
    assert labels("g.csv", "id,guess,correct\na,Billing,\n") == {"a": []}
