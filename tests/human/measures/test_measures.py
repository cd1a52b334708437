"""Naming, reading and speaking of measures. All values are SIMULATED, and the sentences are model-written."""

import numpy as np
import pandas as pd
import pytest
from sample_files import RESULTS

from gardenpath import GardenpathError, read_trials
from gardenpath.analyses.linking.settings import LinkingKeys
from gardenpath.human.measures.listing import MEASURES
from gardenpath.human.measures.settings import MeasureSettings
from gardenpath.report.measures.wording import Wording

TARGETS = pd.DataFrame(
    {
        "subject": ["a", "a", "b", "b"],
        "before": ["The owl  saw the", "At dusk a heron ate"] * 2,
        "article": ["", "an"] * 2,
        "word": ["owl", "eel", "vole", "eel"],
        "N400": [-3.5, 0, 1.25, -7],
    }
)


def read(tmp_path, table=TARGETS, **options):
    table.to_csv(tmp_path / "erp.csv", index=False)
    return read_trials(tmp_path / "erp.csv", **({"measure": "n400", "context": ["before", "article"]} | options))


def test_a_target_word_follows_its_context(tmp_path, notes):
    table = read(tmp_path)
    assert table["sentence"].tolist()[:2] == ["The owl saw the owl", "At dusk a heron ate an eel"]
    assert table["word_index"].tolist() == [5, 7, 5, 7]
    assert (table["n400_uv"].tolist(), "rt_ms" in table, notes) == (TARGETS["N400"].tolist(), False, [])


def test_a_target_word_of_a_script_without_spaces_follows_its_context_directly(tmp_path, notes):
    targets = pd.DataFrame(
        {"before": ["猫看见了另一只", "他喜欢喝"], "article": "", "word": ["猫", "牛奶"], "n400": [-1, 2]}
    )
    table = read(tmp_path, targets, joiner="")
    assert table["sentence"].tolist() == ["猫看见了另一只猫", "他喜欢喝牛奶"]
    assert (table["word"].tolist(), table["word_index"].tolist(), notes) == (["猫", "牛奶"], [2, 2], [])
    read(tmp_path, targets)
    assert len(notes) == 1 and "scored with their spaces" in notes[0]


def test_a_space_between_clauses_is_no_mistake_in_a_script_without_spaces_between_words(write, notes):
    """Thai puts a space between its clauses."""
    words = ["วันนี้", "ฝน", "ตก", "ฉัน", "อยู่", "บ้าน"]
    for sentence, is_warned in (("วันนี้ฝนตก ฉันอยู่บ้าน", False), (" ".join(words), True)):
        rows = "".join(f"{sentence},{number},{word},{300 + number % 3}\n" for number, word in enumerate(words, 1))
        read_trials(write("thai.csv", f"sentence,word_index,word,rt\n{rows}"), task="self_paced")
        assert ("scored with their spaces" in " ".join(notes)) == is_warned


def test_options_may_be_numpy_values_but_a_table_is_not_taken_for_its_column_names(write):
    path = write("data.csv", "subject,sentence,word_index,rt\n1,Owls do hunt.,1,310\n2,Owls do hunt.,2,320\n")
    for one in (np.int64(1), np.array(1)):
        assert read_trials(path, index_from=one, task="self_paced")["word"].tolist() == ["Owls", "do"]
    with pytest.raises(GardenpathError, match="cannot be a DataFrame"):
        read_trials(path, index_from=1, exclude={"participants": pd.DataFrame({"subject": ["1"]})})


def test_a_column_of_areas_is_pointed_out_where_nothing_reads_it(tmp_path, notes):
    read(tmp_path, TARGETS.assign(aoi=1), columns={"area": "aoi"})
    assert len(notes) == 1 and "'columns: area' has no effect" in notes[0]


def test_a_target_word_is_found_in_its_whole_sentence(tmp_path):
    targets = pd.DataFrame({"sentence": ["The owl saw a vole today.", "A heron ate."], "word": ["vole", "heron"]})
    assert read(tmp_path, targets.assign(n400=[-1, 2]), context=None)["word_index"].tolist() == [5, 2]


def test_a_target_word_that_its_sentence_has_twice_is_not_guessed(tmp_path):
    targets = pd.DataFrame({"sentence": ["One owl saw another owl today.", "A heron ate."], "word": ["owl", "heron"]})
    with pytest.raises(GardenpathError, match="word_index"):
        read(tmp_path, targets.assign(n400=[-1, 2]), context=None)


def test_a_missing_context_is_not_scored_as_a_word(tmp_path):
    with pytest.raises(GardenpathError, match="lacks the word or its context"):
        read(tmp_path, TARGETS.assign(before=["NA", "A", "B", "C"]))


def test_volts_are_not_taken_for_microvolts(tmp_path, notes):
    read(tmp_path, TARGETS.assign(N400=TARGETS["N400"] * 1e-6))
    assert len(notes) == 1 and "do not look like microvolts" in notes[0]


def test_a_binary_measure_is_0_or_1(tmp_path):
    blinked = {"name": "blinked", "unit": "binary", "harder_is": "higher"}
    table = read(tmp_path, TARGETS.assign(blinked=["TRUE", "false", "1.0", "NA"]), measure=blinked)
    assert table["blinked"].fillna(-1).tolist() == [1, 0, 1, -1]
    with pytest.raises(GardenpathError, match="neither 0 nor 1"):
        read(tmp_path, TARGETS.assign(blinked=[1, 0, 0.5, 1]), measure=blinked)


@pytest.mark.parametrize(
    ("human", "analysis", "problem"),
    [
        ({"measure": "n40"}, {}, "Did you mean 'n400'"),
        ({"measure": {"name": "pupil", "unit": "mm"}}, {}, "harder_is"),
        ({"measure": ["gaze", "gaze"]}, {}, "twice"),
        ({"measure": "gaze", "task": "maze"}, {}, "either 'task' or 'measure'"),
        ({"measure": ["gaze", "total"], "columns": {"rt_ms": "GD"}}, {}, "beside the measure"),
        ({"measure": "n400", "rt_ms": [100, 5000]}, {}, "limits only times"),
        ({"measure": "n400", "rt_unit": "s"}, {}, "is for times"),
        ({"measure": "skipped", "exclude": {"rt_sd": 3}}, {}, "cannot trim"),
        ({"measure": {"name": "skipped", "limits": [0, 1]}}, {}, "takes no 'limits'"),
        ({"measure": "n400"}, {"rt_scale": "log"}, "log scale"),
        ({"measure": "n400"}, {"formula": "log(n400) ~ surprisal_bits"}, "log scale"),
        ({"measure": "skipped"}, {"residualise_length": True}, "cannot adjust"),
        ({"measure": ["n400", "p600"]}, {"formula": "n400 ~ surprisal_bits"}, "'measure ~'"),
        ({"measure": "n400"}, {"formula": "n400 ~ surprisal + length"}, "needs the term surprisal_bits"),
    ],
)
def test_a_setting_that_does_not_suit_the_measure_is_refused(human, analysis, problem):
    with pytest.raises(ValueError, match=problem):
        LinkingKeys(models=[], human={"source": "data.csv", **human}, analysis=analysis)


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ("maze", "Reading time (ms): a slowdown of 5 ms, in ms per word, at 2 ms/bit in “slowdown_ms” and ms."),
        ("gaze", "Gaze duration (ms): a slowdown of 5 ms, in ms per word, at 2 ms/bit in “slowdown_ms” and ms."),
        (
            "n400",
            "N400 amplitude (µV): an N400 effect of 5 µV, in microvolts per word, at 2 µV/bit in “slowdown_ms” and ms.",
        ),
    ],
)
def test_text_takes_the_terms_of_its_measure(measure, expected):
    text = "Reading time (ms): a slowdown of 5 ms, in ms per word, at 2 ms/bit in “slowdown_ms” and ms."
    assert Wording(MEASURES[measure]).reword(text) == expected


def test_the_users_own_words_stay():
    wording = Wording(MEASURES["p600"], ["slowdown", "Ann enjoyed her reading time."])
    assert wording.reword("In slowdown: “Ann enjoyed her reading time.” Reading times rise.") == (
        "In slowdown: “Ann enjoyed her reading time.” P600 amplitudes rise."
    )


def test_a_label_that_speaks_of_reading_times_is_not_reworded():
    wording = Wording(MeasureSettings(name="gaze", label="first-pass reading time").build_measure())
    text = "First-pass reading times rise, as does the first-pass reading time."
    assert wording.reword(text) == text
    assert wording.reword("Reading times rise, as does the reading time.") == text


@pytest.mark.parametrize(("name", "unit"), [("correct", "binary"), ("item", "binary"), ("surprisal", "bits")])
def test_a_measure_cannot_take_the_name_of_another_column(name, unit):
    with pytest.raises(ValueError, match="another name"):
        MeasureSettings(name=name, unit=unit, harder_is="lower")


def test_the_limits_of_fixations_stay_in_milliseconds_for_any_measure():
    text = "We removed 9 shorter than 80 ms and 2 longer than 800.5 ms. The difference is 0.1 ms"
    assert Wording(MEASURES["skipped"]).reword(text) == text.removesuffix(" ms")


RATING = {"name": "rating", "unit": "points", "harder_is": "lower"}


@pytest.mark.parametrize("name", [name for name in RESULTS if name != "tidy positions"])
def test_the_times_of_key_presses_are_never_taken_for_another_measure(write, name):
    with pytest.raises(GardenpathError):
        read_trials(write("data", RESULTS[name].text), measure=RATING)


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("sentence,rt1,rt2,rt3,r_1,r_2,r_3\nOwls do hunt.,310,320,330,-1,0,2\n", "r_*"),
        ('sentence,times,r\nOwls do hunt.,"[310, 320, 330]","[-1, 0, 2]"\n', "r"),
        ("word_number,word,rt_word,rt_sentence,r\n1,Owls,310,310,-1\n2,do,320,630,0\n3,hunt.,330,960,2\n", "r"),
    ],
    ids=["wide table", "lists", "jsPsych"],
)
def test_the_column_beside_a_measure_is_read_with_its_zeros(write, text, column):
    table = read_trials(write("data", text), measure=RATING | {"column": column})
    assert table["rating_points"].tolist() == [-1, 0, 2]


def test_a_maze_may_be_named_as_the_task_or_as_the_measure(write):
    path = write("data", "sentence,rt1,rt2,rt3,correct\nOwls do hunt.,810,920,830,0\n")
    pd.testing.assert_frame_equal(read_trials(path, measure="maze"), read_trials(path, task="maze"))
