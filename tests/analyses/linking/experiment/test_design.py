"""A design that the results file's own columns describe."""

import pytest
from experiments import experiment_from

from gardenpath import GardenpathError
from gardenpath.human.design.settings import Design
from gardenpath.stimuli.suites.suite import Suite


def test_a_design_from_the_files_own_columns(write_readings):
    path = write_readings(
        *[("x", f"The {c} ran", {"Kind": c, "Set": 1, "Part": ["d", "n", "v"]}) for c in ("owl", "bat")]
    )
    columns = {"condition": "kind", "item": "set", "region": "part"}
    for contrast in ("owl > bat", "bat < owl", "owl - bat", "(v;%owl%) > (v;%bat%)"):
        experiment = experiment_from(path, design=Design(**columns, critical="v", contrasts=contrast))
        assert experiment.responses["side"].tolist() == ["", "harder", "", "easier"]
    by_place = experiment_from(
        path, design=Design(**columns | {"region": "word_index"}, critical=2, contrasts="owl > bat")
    )
    assert by_place.responses.query("critical")["word"].tolist() == ["owl", "bat"]
    with pytest.raises(GardenpathError, match="no 'owls'. Did you mean 'owl'"):
        experiment_from(path, design=Design(**columns, critical="v", contrasts="owls > bat"))


def test_items_that_share_a_sentence_stay_apart(write):
    lines = [
        f"p{participant},{item},{condition},{text},2,{500 + participant}"
        for participant, item in enumerate([*range(5)] * 2)
        for condition, text in (("easy", "Owls hunt."), ("hard", f"Owl{item} hunt."))
    ]
    path = write("t.csv", "\n".join(["subject,item,condition,sentence,word_index,rt", *lines]))
    design = Design(region="word_index", critical="2", contrasts="hard > easy")
    assert experiment_from(path, design=design, index_from=1, task="maze").responses["cluster"].nunique() == 5


def test_a_region_called_star_counts_once_in_its_whole_sentence(write_readings):
    trials = [("x", f"The {c} ran off", {"condition": c, "item": 1, "region": [*"dnv*"]}) for c in ("owl", "bat")]
    experiment = experiment_from(write_readings(*trials), design=Design(contrasts="(*;%owl%) > (*;%bat%)"))
    whole = experiment.cells.query("region == '*' and condition == 'owl' and after == 0")
    assert sorted(experiment.responses["word"][whole["response"]]) == ["off", "owl", "ran"]


@pytest.mark.parametrize(
    ("suite", "design", "complaint"),
    [
        ("experiment", "experiment", "'design' has the name of the suite 'experiment'"),
        ("All", "experiment", "'All' stands for the mean of all suites"),
        ("owls", "All", "'All' stands for the mean of all suites"),
    ],
)
def test_a_name_that_would_label_two_things_is_refused(write_readings, suite, design, complaint):
    path = write_readings(*[("x", f"The {c} ran", {"condition": c, "item": 1, "region": [*"123"]}) for c in "ab"])
    items = {"1": {c: {"1": "The", "2": c, "3": "ran"} for c in "ab"}}
    without_predictions = Suite(suite, "suite.csv", {number: number for number in "123"}, items)
    with pytest.raises(GardenpathError, match=complaint):
        experiment_from(path, [without_predictions], Design(name=design, critical="3", contrasts="a > b"))
