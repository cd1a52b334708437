"""Reading the four structural-bias tasks of Warstadt & Bowman (2020) from their published files.

A line holds metadata, the structural rule's label, an empty cell and the sentence. The training and development files
list pairs. The test file lists blocks of four: an ambiguous pair, and then the pair that tells the rules apart.
"""

import random
import re
from pathlib import Path

from gardenpath.analyses.inductive_bias.tasks.task import (
    DEFAULT_TEST_SENTENCES,
    DEFAULT_TRAIN_SENTENCES,
    MAX_CHECK_SENTENCES,
    Amounts,
    Sentence,
    Task,
)
from gardenpath.errors import GardenpathError
from gardenpath.io.datasets import fetch_dataset
from gardenpath.io.files import read_text

DATASET = "structural-bias"
# This entry of a line's metadata is the label that the task's linear rule gives to the sentence.
_LINEAR_RULE = {
    "subject_aux_inversion": "last",
    "reflexive": "precede",
    "npi": "licensor_precede",
    "tense": "first_past",
}


def list_structural_files(name: str) -> dict[str, Path]:
    """Return the task's files under the names `train`, `dev` and `test_full`."""
    return {file.stem: file for file in fetch_dataset(DATASET) if file.parent.name == name}


def read_structural_task(name: str, amounts: Amounts) -> Task:
    files = list_structural_files(name)
    train = _join(_read_blocks(files["train"], name, 2))[: amounts.train or DEFAULT_TRAIN_SENTENCES]
    held_out = _join(_read_blocks(files["dev"], name, 2))[: amounts.count_held_out(len(train))]

    # The published tasks have no inoculating sentences, so whole blocks of the test file are set aside for that.
    blocks = _read_blocks(files["test_full"], name, 4)
    n_set_aside = amounts.count_most_inoculating(len(train)) // 2
    if n_set_aside > len(blocks) // 2:
        raise GardenpathError(
            f"inductive_bias: the task '{name}' has at most {len(blocks):,} sentences for inoculation, not "
            f"{2 * n_set_aside:,}. Lower 'inoculation'."
        )
    set_aside, tested = blocks[::-1][:n_set_aside], blocks[: len(blocks) - n_set_aside]
    n_test = amounts.test or DEFAULT_TEST_SENTENCES
    return Task(
        train=train,
        inoculating=_join([block[2:] for block in set_aside]),
        held_out=held_out,
        check=_join([block[:2] for block in tested])[: min(n_test, MAX_CHECK_SENTENCES)],
        test=_join([block[2:] for block in tested])[:n_test],
    )


def _read_blocks(path: Path, name: str, size: int) -> list[list[Sentence]]:
    """Return the file's blocks of `size` lines in a random order, which is the same every time."""
    linear_label = re.compile(rf"-{_LINEAR_RULE[name]}=([01])")
    sentences = []
    for position, line in enumerate(read_text(path).splitlines()):
        metadata, label, _, text = line.split("\t")
        (surface,) = linear_label.findall(metadata)
        sentences.append(Sentence(text.strip(), int(label), int(surface), pair=position // 2 + 1))
    blocks = [sentences[start : start + size] for start in range(0, len(sentences), size)]
    random.Random(f"{name} {path.stem}").shuffle(blocks)
    return blocks


def _join(blocks: list[list[Sentence]]) -> list[Sentence]:
    return [sentence for block in blocks for sentence in block]
