import math
from collections import Counter
from itertools import groupby, pairwise

from hypothesis import given
from hypothesis import strategies as st

from gardenpath.errors import collect_notes
from gardenpath.materials.maze.items import Item
from gardenpath.materials.maze.lists import make_lists

SUITES = st.lists(st.tuples(st.integers(1, 25), st.integers(2, 6)), min_size=1, max_size=4)


def build_items(suites, fillers):
    """Every other item lists its conditions backwards, as a sheet may."""
    items = [
        Item(f"s{suite}", str(item), "item", dict.fromkeys("abcdef"[:conditions][:: (-1) ** item], ()))
        for suite, (count, conditions) in enumerate(suites)
        for item in range(count)
    ]
    items += [Item("fillers", str(number), "filler", {"filler": ()}) for number in range(fillers)]
    return [*items, Item("practice", "1", "practice", {"practice": ()})]


@given(SUITES, st.integers(0, 60), st.integers(0, 99))
def test_each_list_has_every_item_once_and_the_lists_have_every_condition_equally_often(suites, fillers, seed):
    items = build_items(suites, fillers)
    lists = make_lists(items, seed)
    assert len(lists) == math.lcm(*(conditions for _, conditions in suites))
    for trials in lists:
        assert sorted((item.suite, item.name) for item, _ in trials) == sorted((i.suite, i.name) for i in items[:-1])
        for suite, (_, conditions) in enumerate(suites):
            shown = Counter(condition for item, condition in trials if item.suite == f"s{suite}")
            counts = [shown[condition] for condition in "abcdef"[:conditions]]
            assert max(counts) - min(counts) <= 1
    seen = Counter((item.suite, item.name, condition) for trials in lists for item, condition in trials)
    assert seen == {(i.suite, i.name, each): len(lists) / len(i.sentences) for i in items[:-1] for each in i.sentences}


@given(st.integers(1, 30), st.integers(2, 6))
def test_one_suite_has_each_condition_of_each_item_just_once(count, conditions):
    lists = make_lists(build_items([(count, conditions)], 0), 1)
    seen = Counter((item.name, condition) for trials in lists for item, condition in trials)
    assert len(seen) == count * conditions and set(seen.values()) == {1}


@given(SUITES, st.integers(0, 60), st.integers(0, 99))
def test_items_of_one_suite_are_neighbours_only_where_nothing_can_part_them(suites, fillers, seed):
    with collect_notes() as notes:
        lists = make_lists(build_items(suites, fillers), seed)
    largest, total = max(count for count, _ in suites), sum(count for count, _ in suites)
    unavoidable = max(0, largest - 1 - (total - largest) - fillers)
    for trials in lists:
        assert sum(a.item.suite == b.item.suite != "fillers" for a, b in pairwise(trials)) == unavoidable
        runs = [len(list(run)) for role, run in groupby(trial.item.role for trial in trials) if role == "filler"]
        assert max(runs, default=0) <= (1 if fillers <= total + 1 else fillers // (total + 1) + 2)
    assert [f"Add {unavoidable} more" in note for note in notes if "filler" in note] == [True] * (unavoidable > 0)


def test_a_few_fillers_are_spread_over_the_whole_list_and_a_seed_repeats_the_order():
    items = build_items([(20, 2), (20, 2), (20, 2)], 6)
    lists = make_lists(items, 1)
    for trials in lists:
        assert {place * 3 // len(trials) for place, trial in enumerate(trials) if trial.item.role == "filler"} == {
            0,
            1,
            2,
        }
    assert lists == make_lists(items, 1) != make_lists(items, 2)


def test_items_that_do_not_divide_among_the_conditions_are_reported(notes):
    make_lists(build_items([(6, 4), (9, 3)], 20), 1)
    assert len(notes) == 1 and "'s0' has 6 items in 4 conditions" in notes[0] and "Add 2 items" in notes[0]
