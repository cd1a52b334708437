"""Each row is matched with the right word of its sentence."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gardenpath import GardenpathError, read_trials
from gardenpath.human import trials
from gardenpath.human.settings import Human
from gardenpath.variable_names import COVARIATE
from human_data import list_values


def test_clitics_and_punctuation_shown_apart(write):
    rows = "".join(f"Jo's cat, too\t{n}\t{word}\t700\n" for n, word in enumerate(["Jo", "’s", "cat", ",", "too"]))
    table = read_trials(write("d.tsv", f"sentence\tword_number\tword\trt\n{rows}"))
    assert list_values(table, "word_index", "word") == [[1, "Jo"], [2, "'s"], [3, "cat"], [4, ","], [5, "too"]]


@given(st.lists(st.sampled_from(["the", "owl", "very", "NA"]), min_size=2, max_size=7), st.integers(0, 1), st.data())
def test_no_index_base_or_missing_rows_can_shift_a_word(tmp_path_factory, words, base, data):
    kept = sorted(data.draw(st.sets(st.integers(0, len(words) - 1), min_size=1)))
    path = tmp_path_factory.mktemp("shift") / "d.csv"
    path.write_text(
        "sentence,word_number,word,rt\n" + "".join(f"{' '.join(words)},{n + base},{words[n]},900\n" for n in kept)
    )
    try:
        assert read_trials(path)["word_index"].tolist() == [n + 1 for n in kept]
    except GardenpathError as error:
        assert "counts from 0 or from 1" in str(error)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("none plural NA", ["none", "plural", "?"]),
        ("NONE PLURAL NA", ["NONE", "PLURAL", "?"]),
        ("null overt NULL", ["null", "overt", "?"]),
        ("+ - .", ["+", "-", "?"]),
        ("True False None", ["True", "False", "?"]),
        ("noun verb -", ["noun", "verb", "?"]),
        ("1.5 2 None", [1.5, 2, "?"]),
    ],
)
def test_a_level_of_a_covariate_is_not_taken_for_a_missing_value(write, cells, expected):
    rows = "".join(f"1,{word},700,{cell}\n" for word, cell in zip(["Owls", "do", "hunt."], cells.split(), strict=True))
    human = Human(source=[str(write("d.csv", f"item,word,rt,kind\n{rows}"))], task="maze")
    values = trials.read_trials(human, covariates=["kind"]).rows[COVARIATE + "kind"]
    assert values.astype(object).fillna("?").tolist() == expected
