"""Labels that contradict each other are pointed out."""

import pytest

from human_data import simulate_readings


@pytest.mark.parametrize(
    ("column", "usual", "odd"),
    [("condition", "hard", "Hard"), ("item", "7", "007"), ("region", "main verb", "Main_verb"), ("suite", "a", "A")],
)
def test_labels_spelled_in_two_ways(read, notes, column, usual, odd):
    first, second = (
        simulate_readings(participants).assign(region="main verb", suite="a") for participants in (["ann"], ["bob"])
    )
    read(first, second.replace({column: {usual: odd}}))
    assert len(notes) == 1 and f"'{usual}'" in notes[0] and f"'{odd}' (file 2 of 2, line " in notes[0]


def test_one_sentence_under_two_conditions_of_an_item(read, notes):
    table = simulate_readings()
    read(table.assign(item=table["item"] + table["subject"].str[0]))  # under several items, it is in order
    assert notes == []
    table.loc[20:24, "condition"] = "hard"
    read(table)
    assert "item '1'" in notes[0] and "'easy' (line 2)" in notes[0] and "'hard' (line 22)" in notes[0]
