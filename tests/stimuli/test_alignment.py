"""Finding the rows of a table in their sentence. The sentences are model-written."""

from pathlib import Path

import pandas as pd
import pytest

from gardenpath import GardenpathError
from gardenpath.io.sheets import Sheet
from gardenpath.stimuli.alignment import NOWHERE, locate_rows
from gardenpath.stimuli.spelling import find_phrase


def find_rows(sentence, words_by_index, index_from=None):
    """Return the text that each row is found to stand for (None if it fits nowhere), and the base of the index."""
    rows = pd.DataFrame(words_by_index.items(), columns=["index", "word"]).assign(sentence=sentence, run=0)
    spans, base = locate_rows(Sheet(Path("t.csv"), rows), rows, index_from)
    return [None if (start, end) == NOWHERE else sentence[start:end] for start, end in spans], base


@pytest.mark.parametrize(
    ("sentence", "words_by_index", "expected"),
    [
        ("Owls hunt mice.", {0: "Owls", 2: "mice."}, (["Owls", "mice."], 0)),
        ("Owls hunt mice.", {1: "owls", 3: "mice"}, (["Owls", "mice."], 1)),
        ("Owls hunt mice.", {1: "", 3: ""}, (["Owls", "mice."], 1)),
        ("Owls hunt mice.", {1: "Owls", 2: "fly", 9: "mice."}, (["Owls", None, None], 1)),
        ("The old owl hunts.", {1: "The old owl", 2: "hunts."}, (["The old owl", "hunts."], 1)),
        ("İda’s owl.", {1: "ida", 2: "'s", 3: "owl", 4: "."}, (["İda", "’s", "owl", "."], 1)),
        ("小猫喜欢睡觉", {1: "小猫", 3: "睡觉"}, (["小猫", "睡觉"], 1)),
    ],
)
def test_words_phrases_and_clitics_are_found(sentence, words_by_index, expected):
    assert find_rows(sentence, words_by_index) == expected


def test_after_a_gap_a_phrase_must_fit_in_exactly_one_place():
    assert find_rows("Then the owl saw the owl.", {3: "the owl"})[0] == [None]
    assert find_rows("Then the owl saw the owlet.", {3: "the owl"})[0] == ["the owl"]


def test_an_index_that_fits_either_way_needs_a_setting():
    with pytest.raises(GardenpathError, match="counts from 0 or from 1"):
        find_rows("Owls hunt mice.", {1: "", 2: ""})
    assert find_rows("Owls hunt mice.", {1: "", 2: ""}, index_from=0) == (["hunt", "mice."], 0)


def test_a_final_vowel_sign_is_a_part_of_its_word():
    """In Hindi, the words for boy and girl differ only in such a sign."""
    assert find_rows("लड़की आई।", {1: "लड़का", 2: "आई"}, index_from=1)[0] == [None, "आई।"]
    assert find_rows("कल लड़के ने लड़की देखी।", {4: "लड़की"})[0] == ["लड़की"]
    assert find_phrase("की", ["राम", "का", "घर", "सीता", "की,", "किताब"]) == [4]
    assert find_rows("Owls hunt ___.", {1: "owls", 3: "___"})[0] == ["Owls", "___."]
