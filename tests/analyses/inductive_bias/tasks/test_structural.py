"""Files in the layout of the structural-bias data. Their sentences are stand-ins."""

import pytest

from gardenpath import GardenpathError
from gardenpath.analyses.inductive_bias.tasks import structural
from gardenpath.analyses.inductive_bias.tasks.task import Amounts

TEST_BLOCK = [("ambiguous", 1, 1), ("ambiguous", 0, 0), ("telling", 0, 1), ("telling", 1, 1)]


@pytest.fixture(autouse=True)
def files(write, monkeypatch):
    def write_blocks(name, block):
        lines = [
            f"experiment=x-licensor_embedded=0-licensor_precede={linear}\t{label}\t\t{name} {kind} {number} {label}.\n"
            for number in range(20)
            for kind, label, linear in block
        ]
        return write(f"npi/{name}.tsv", "".join(lines))

    paths = [write_blocks("train", TEST_BLOCK[:2]), write_blocks("dev", TEST_BLOCK[:2])]
    paths += [write_blocks("test_full", TEST_BLOCK), write("tense/train.tsv", "")]
    monkeypatch.setattr(structural, "fetch_dataset", lambda name: paths)


def describe(sentences):
    return {" ".join(sentence.text.split()[:2]) for sentence in sentences}, len(sentences)


def list_blocks(sentences):
    return [sentence.text.split()[2] for sentence in sentences]


def test_only_the_pairs_that_tell_the_rules_apart_are_the_test():
    task = structural.read_structural_task("npi", Amounts(train=30, test=12, held_out=0.2))
    assert describe(task.test) == ({"test_full telling"}, 12) and describe(task.check) == ({"test_full ambiguous"}, 12)
    assert describe(task.train) == ({"train ambiguous"}, 30) and describe(task.held_out) == ({"dev ambiguous"}, 6)
    assert [(sentence.linguistic, sentence.surface) for sentence in task.test] == [(0, 1), (1, 1)] * 6
    assert list_blocks(task.test[::2]) == list_blocks(task.test[1::2])
    assert len({(sentence.pair, block) for sentence, block in zip(task.test, list_blocks(task.test), strict=True)}) == 6


def test_a_block_that_inoculates_is_neither_tested_nor_checked():
    task = structural.read_structural_task("npi", Amounts(inoculations=(0, 0.1, 6)))
    assert describe(task.inoculating) == ({"test_full telling"}, 6) and len(task.test) == 34
    assert set(list_blocks(task.inoculating)).isdisjoint(list_blocks(task.test + task.check))
    with pytest.raises(GardenpathError, match="at most 20 sentences for inoculation, not 22"):
        structural.read_structural_task("npi", Amounts(inoculations=(22,)))
