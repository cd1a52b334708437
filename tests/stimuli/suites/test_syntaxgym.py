"""Reading and writing SyntaxGym's JSON. The stimuli are model-written."""

import json
from dataclasses import replace

import pytest
from builders import suite_json

from gardenpath import GardenpathError
from gardenpath.stimuli.suites.reading import read_suites
from gardenpath.stimuli.suites.settings import SuiteSource
from gardenpath.stimuli.suites.syntaxgym import format_suite

ITEM = {"ok": ["the", "a b", "c"], "odd": ["the", "b c", "c"]}


def read(path, **settings):
    return read_suites([SuiteSource(source=str(path), **settings)])[0]


def test_json_mistakes(write):
    content = json.loads(suite_json([ITEM, ITEM]))
    content["items"][1]["item_number"] = 1
    cases = {
        json.dumps(content): "item 1 stands twice",
        '{"meta": {} "items": []}': "line 1, column 13",
        "[" * 10**5: "nested",
        "{}": "region_meta",
    }
    for text, complaint in cases.items():
        with pytest.raises(GardenpathError, match=complaint):
            read(write("s.json", text))


def test_an_export_keeps_all_that_shapes_a_score(write):
    path = write("npz.csv", "item,condition,a,b\n007,x,Ann left,.\n8,x,Bo left,.\n")
    suite = read(path, attach_punctuation=True, circuit="Other", metric="mean", predictions="(2;%x%) > 0")
    suite.in_sg_score = False
    assert replace(read(write("out.json", format_suite(suite))), place=suite.place) == replace(suite, properties={})
    assert not read(write("out.json", format_suite(suite)), attach_punctuation=False).attach_punctuation


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"odd"', '"ok"', "condition 'ok': this condition stands twice"),
        ('"region_number": 3', '"region_number": 2', "region 2 stands twice"),
        ('"region_number": 3', '"region_number": 4', "region 4 is not in region_meta"),
    ],
)
def test_mistakes_inside_an_item(write, old, new, complaint):
    with pytest.raises(GardenpathError, match=complaint):
        read(write("s.json", suite_json([ITEM]).replace(old, new)))
