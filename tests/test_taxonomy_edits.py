"""Edits of a taxonomy in memory: the list itself, its download, and its old file."""

import numpy as np
import pytest
from conftest import articles, write

from graphcat import Tagger
from graphcat.carrying import carried
from graphcat.corrections import Correction
from graphcat.errors import InputError
from graphcat.files.output import as_lines
from graphcat.taxonomy import editing
from graphcat.taxonomy.reading import as_taxonomy, read_text
from graphcat.taxonomy.shown import definitions_of
from graphcat.taxonomy.versions import after_edit, reconcile
from graphcat.taxonomy.writing import parent_rows

FILE = "Pets > Cats\nPets > Dogs\nPets > Other\nFarm > Cows\nFarm > Other\nCars\n"


class Stored:
    """A taxonomy with its versions, as a workspace keeps them."""

    def __init__(self, text=FILE, format="txt"):
        self.now, self.versions = read_text(text, format), []

    def edit(self, change, *arguments):
        edited = change(self.now, *arguments)
        self.versions, self.now = after_edit(self.versions, self.now, edited), edited.taxonomy
        return self

    def read(self, text, format="txt", moves=()):
        done = reconcile(self.now, self.versions, read_text(text, format), moves)
        self.now, self.versions = done.taxonomy, done.versions
        return done.kept

    @property
    def paths(self):
        return set(self.now.path.values())

    @property
    def download(self):
        return "".join(as_lines(parent_rows(self.now), "csv"))


def edited():
    stored = Stored().edit(editing.rename, "Pets", "Companions", False)
    stored.edit(editing.merge, "Pets > Dogs", "Pets > Cats").edit(editing.add, "Hens", "Farm")
    stored.edit(editing.move, "Farm > Cows", None).edit(editing.remove, "Cars")
    return stored.edit(editing.describe, "Farm", "Land, and beasts", ["ranch"], ["a | b"])


def test_every_name_that_a_category_has_had_still_finds_it():
    stored = Stored().edit(editing.rename, "Pets > Cats", "Felines", False)
    stored.edit(editing.rename, "Pets > Cats", "Kittens", True)
    stored.edit(editing.merge, "Pets > Cats", "Farm > Cows")
    for name in ("Cats", "pets > felines", "Kittens", "Pets > Cats"):
        assert stored.now.find(name) == "Farm > Cows"


def test_merging_parents_also_merges_their_namesakes():
    stored = Stored().edit(editing.merge, "Farm", "Pets")
    assert stored.now.merges == {"Farm": "Pets", "Farm > Other": "Pets > Other"}
    assert "Pets > Cows" in stored.paths
    assert stored.now.matching.fingerprint == read_text(FILE).fingerprint


def test_adding_a_merged_category_parts_the_two_again():
    stored = Stored().edit(editing.merge, "Pets > Dogs", "Cars").edit(editing.add, "dogs", "Pets")
    assert stored.now.fingerprint == read_text(FILE).fingerprint


def test_a_path_never_names_two_categories():
    stored = Stored().edit(editing.move, "Pets > Cats", "Farm").edit(editing.add, "Cats", "Pets")
    assert [stored.now.path[stored.now.find(p)] for p in ("Pets > Cats", "Farm > Cats")] == [
        "Pets > Cats",
        "Farm > Cats",
    ]


@pytest.mark.parametrize(
    ("change", "arguments", "cause"),
    [
        (editing.rename, ("Pets > Cats", "dogs", False), "already"),
        (editing.rename, ("Pets > Cats", "Farm > Cats", False), "cannot hold '>'"),
        (editing.add, (" \x00", None), "blank"),
        (editing.move, ("Pets", "Pets > Cats"), "below itself"),
        (editing.merge, ("Pets", "Pets > Cats"), "other way round"),
        (editing.merge, ("Pets", "Pets"), "two different"),
    ],
)
def test_an_impossible_edit_is_refused(change, arguments, cause):
    with pytest.raises(InputError, match=cause):
        Stored().edit(change, *arguments)


def test_the_download_reads_back_with_its_matching_names_and_merges():
    stored = edited()
    assert definitions_of(read_text(stored.download, "csv")) == definitions_of(stored.now)


def test_a_flat_download_keeps_its_first_row():
    stored = Stored("Cats\nDogs\n").edit(editing.rename, "Dogs", "12", False)
    assert read_text(stored.download, "csv").fingerprint == stored.now.fingerprint


def test_the_old_file_still_fits_after_an_id_has_passed_to_another_category():
    stored = Stored("Cats\nDogs\nCars\n").edit(editing.remove, "Dogs")
    stored.edit(editing.rename, "Cars", "Dogs", True).edit(editing.add, "Cars", None)
    before = stored.now.fingerprint
    stored.read("Cats\nDogs\nCars\n")
    assert stored.now.fingerprint == before


@pytest.mark.parametrize("into", ["9", "2"])
def test_a_file_cannot_merge_into_nothing_or_into_a_child(into):
    with pytest.raises(InputError, match="merged into"):
        read_text(f"id,name,parent,merged_into\n1,Pets,,{into}\n2,Cats,1,\n", "csv")


def test_the_old_file_undoes_no_edit_and_says_so():
    stored = edited()
    before = stored.now.fingerprint
    assert sorted(stored.read(FILE)) == [
        "'Cars' is removed",
        "'Farm > Cows' is moved to 'Cows'",
        "'Farm > Hens' stays, though the file lacks it",
        "'Farm' is described anew",
        "'Pets > Dogs' is merged into 'Cats'",
        "'Pets' is renamed to 'Companions'",
    ]
    assert stored.now.fingerprint == before


def test_the_files_own_changes_arrive_and_can_be_taken_back():
    stored = edited()
    before = stored.paths
    stored.read(FILE.replace("Farm > Other\n", "Pets > Fish\n"))
    assert stored.paths == before - {"Farm > Other"} | {"Companions > Fish"}
    stored.read(FILE)
    assert stored.paths == before


def test_a_file_that_has_caught_up_with_a_label_moves_no_tag():
    stored = Stored().edit(editing.rename, "Pets", "Companions", False)
    before = stored.now.fingerprint
    stored.read(FILE.replace("Pets", "Companions"))
    assert stored.now.fingerprint == before


def test_labels_follow_their_categories_when_the_file_numbers_its_rows_anew():
    stored = Stored("id,name\n1,Cats\n2,Dogs\n", "csv").edit(editing.rename, "2", "Hounds", False)
    stored.read("id,name\n1,Ants\n2,Cats\n3,Dogs\n", "csv")
    assert stored.now.path == {"1": "Ants", "2": "Cats", "3": "Hounds"}


def test_an_older_download_brings_only_its_own_changes():
    stored = edited()
    saved = stored.download
    stored.edit(editing.rename, "Pets", "Friends", False).edit(editing.remove, "Farm > Hens")
    assert len(stored.read(saved.replace("Land, and", "Soil, and"), "csv")) == 2
    assert stored.now["Farm"].description == "Soil, and beasts"
    assert "Friends" in stored.paths and "Farm > Hens" not in stored.paths


def test_refusing_one_part_never_takes_the_merged_tag_from_a_document():
    old = read_text(FILE)
    new, targets, _ = vars(editing.merge(old, "Pets > Dogs", "Pets > Cats")).values()
    refusal = Correction(not_about=("Pets > Dogs",))
    assert carried(refusal, old, new, targets, ["Cars"]).not_about == ("Pets > Cats",)
    held = carried(refusal, old, new, targets, ["Pets > Cats"])
    assert held.not_about == () and held.refused(new) == {"Pets > Dogs"}


def test_a_refusal_follows_what_is_moved_out_of_its_branch():
    old = read_text(FILE)
    new, targets, _ = vars(editing.move(old, "Pets > Cats", None)).values()
    assert carried(Correction(not_about=("Cars", "Farm", "Pets")), old, new, targets, []).is_whole(
        new
    )


def test_a_tagger_of_the_download_adds_up_the_merged_scores_also_once_saved():
    old, texts = as_taxonomy("examples/topics.txt"), articles()
    stored = Stored("\n".join(old.path.values())).edit(editing.rename, "Sport", "Games", False)
    stored.edit(editing.merge, "Sport > Tennis", "Sport > Football")
    plain = Tagger(old, method="flat").fit(texts)
    Tagger(write("saved.csv", stored.download), method="flat").fit(texts).save("model")
    merged = Tagger.load("model")
    parts = np.isin(plain.classes_, ["Sport > Tennis", "Sport > Football"])
    scored = [text for text, guess in zip(texts, plain.predict(texts), strict=True) if guess]
    whole = merged.predict_proba(scored)[:, list(merged.classes_).index("Games > Football")]
    assert whole == pytest.approx(plain.predict_proba(scored)[:, parts].sum(axis=1), abs=1e-6)
    assert list(merged.predict(texts)) == [
        path and path.replace("Tennis", "Football").replace("Sport", "Games")
        for path in plain.predict(texts)
    ]
