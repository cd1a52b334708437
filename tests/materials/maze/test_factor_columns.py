"""Sheets of model-written items in which the factors have columns of their own."""

import pandas as pd
import pytest
from maze_materials import NOUNS, make, write_inputs

from gardenpath.stimuli.suites.reading import read_suites
from gardenpath.study import load_study

CELLS = [("rare", "loud", "stumbled"), ("rare", "soft", "sighed"), ("usual", "loud", "fell"), ("usual", "soft", "sat")]


def write_sheet(folder, change=lambda sheet: sheet):
    write_inputs(folder, count=4)
    rows = [
        (item, f"{frequency}_{volume}", frequency, f"The {noun}", f"{verb}{'x' * item}", "in town.", volume)
        for item, noun in enumerate(NOUNS[:4], 1)
        for frequency, volume, verb in CELLS
    ]
    sheet = pd.DataFrame(rows, columns=["Item", "Condition", "Frequency", "start", "verb", "end", "Volume"])
    change(sheet).to_csv(folder / "birds.csv", index=False, sep=";")
    return set(sheet["start"] + " " + sheet["verb"] + " " + sheet["end"])


def list_sentences(folder, **options):
    """Return the sentences that participants see, after checking that the study scores the same."""
    items = make(folder, predictions=(), critical="verb", task="self_paced", **options).query("suite == 'birds'")
    shown = set(items.groupby(["item", "condition"])["word"].agg(" ".join))
    suite = read_suites(load_study(folder / "out/study.yaml").suites)[0]
    assert {stimulus.sentence.text for stimulus in suite.stimuli} == shown
    return shown


@pytest.mark.parametrize(
    "change",
    [
        lambda sheet: sheet,
        lambda sheet: sheet.drop(columns="Condition"),
        lambda sheet: sheet.replace({"Volume": {"loud": "long", "soft": "short"}}),
    ],
)
def test_a_column_that_is_named_as_a_factor_is_neither_shown_nor_warned_of(tmp_path, notes, change):
    sentences = write_sheet(tmp_path, change)
    assert list_sentences(tmp_path, factors=["frequency", "Volume"]) == sentences
    assert not [note for note in notes if "taken for" in note]


def test_other_columns_that_are_left_out_are_still_reported(tmp_path, notes):
    write_sheet(tmp_path, lambda sheet: sheet.assign(Notes="check"))
    list_sentences(tmp_path, factors=["Frequency", "Volume"])
    assert any("the columns Notes were not taken" in note for note in notes)


def test_a_region_stays_if_a_part_of_the_conditions_names_is_called_the_same(tmp_path):
    sentences = write_sheet(tmp_path, lambda sheet: sheet.drop(columns=["Frequency", "Volume"]))
    assert list_sentences(tmp_path, factors=["verb", "volume"]) == sentences
