"""Which columns of a sheet are taken for regions. The stimuli are model-written."""

import pytest

from gardenpath.stimuli.suites.reading import read_suites
from gardenpath.stimuli.suites.settings import SuiteSource


def read(path, **settings):
    return read_suites([SuiteSource(source=str(path), **settings)])[0]


def test_a_notes_column_is_not_scored(write, notes):
    suite = read(write("s.csv", "item,condition,list,a,b,Notes\n1,ok,1,Owls,hunt,check this\n"))
    assert suite.stimuli[0].sentence.text == "Owls hunt"
    assert "list, Notes" in notes[0]


def test_a_column_of_remarks_after_the_sentence_is_pointed_out(write, notes):
    read_suites([SuiteSource(source=str(write("s.csv", "item,condition,a,b,status\n1,x,Owls,hunt.,checked\n")))])
    assert "the regions are a, b, status. Sentences end before the last" in notes[0]


def with_column(first, second):
    rows = [(1, "Owls", "hunt.", "hunts."), (2, "Bats", "fly.", "flies.")]
    return "item,condition,extra,noun,verb\n" + "".join(
        f"{item},a_{first},{first},{noun},{good}\n{item},b_{second},{second},{noun},{bad}\n"
        for item, noun, good, bad in rows
    )


@pytest.mark.parametrize(
    ("values", "is_region", "warns"),
    [
        (("ambiguous", "unambiguous"), False, True),
        (("NP_gap", "VP_gap"), False, True),
        (("high", "low"), True, True),
        (("that", ""), True, False),
        (("was", "were"), True, False),
        (("himself", "themselves"), True, False),
    ],
)
def test_a_factor_column_is_not_silently_scored(write, notes, values, is_region, warns):
    path = write("s.csv", with_column(*values))
    assert ("extra" in read(path).region_names.values()) == is_region
    assert any("extra" in note and "'regions'" in note for note in notes) == warns
    notes.clear()
    assert read(path, regions=["extra", "verb"]).stimuli[0].sentence.text == f"{values[0]} hunt."
    assert ["underscores" in note for note in notes] == ([True] if "_" in values[0] else [])


def test_a_factor_between_items_is_not_silently_scored(write, notes):
    lines = [
        f"{item},{condition},{'strong' if item % 2 else 'weak'},Owl{item},{verb}"
        for item in range(4)
        for condition, verb in (("ok", "hunts."), ("odd", "hunt."))
    ]
    read(write("s.csv", "\n".join(["item,condition,bias,noun,verb", *lines])))
    assert len(notes) == 1 and "as words: bias." in notes[0] and "'regions'" in notes[0]
