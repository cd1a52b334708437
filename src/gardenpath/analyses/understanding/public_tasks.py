"""The public datasets of the three tasks. Their files have pinned checksums, and so need no checks here."""

import zlib
from pathlib import Path
from xml.etree import ElementTree

from gardenpath.analyses.understanding.examples import pose_copa, pose_wic, read_examples
from gardenpath.analyses.understanding.settings import Kind
from gardenpath.io.datasets import fetch_dataset
from gardenpath.io.files import read_text
from gardenpath.models.tuning.examples import Example

Numbered = dict[int, Example]  # by each example's position in its file, from 1


def read_public_task(kind: Kind) -> tuple[list[Example], Numbered]:
    """Return the training examples and the test items."""
    files = {path.name.removesuffix(".gz"): path for path in fetch_dataset(kind)}
    match kind:
        case "wic":
            train, test = (
                _read_wic(files[f"{part}.data.txt"], files[f"{part}.gold.txt"]) for part in ("train", "test")
            )
        case "copa":  # Its authors meant the development set for training.
            train, test = _read_copa(files["copa-dev.xml"]), _read_copa(files["copa-test.xml"])
        case "boolq":
            return _divide_boolq(read_examples(files["val.jsonl"], kind))
    return train, dict(enumerate(test, 1))


def _read_wic(data: Path, gold: Path) -> list[Example]:
    rows = [line.split("\t") for line in read_text(data).strip().split("\n")]
    labelled = zip(rows, read_text(gold).split(), strict=True)
    return [pose_wic(word, first, second, int(label == "T")) for (word, _, _, first, second), label in labelled]


def _read_copa(path: Path) -> list[Example]:
    examples = []
    for item in ElementTree.fromstring(read_text(path)).iter("item"):
        premise, first, second = (item.findtext(tag, "").strip() for tag in ("p", "a1", "a2"))
        label = int(item.attrib["most-plausible-alternative"]) - 1
        examples.append(pose_copa(premise, first, second, item.attrib["asks-for"], label))
    return examples


def _divide_boolq(validation: list[Example]) -> tuple[list[Example], Numbered]:
    """The mirror has only 32 of the training questions, so two thirds of the validation set serve for training.

    The questions about one passage stay together.
    """
    test = {number: each for number, each in enumerate(validation, 1) if zlib.crc32(each.text.encode()) % 3 == 0}
    return [each for number, each in enumerate(validation, 1) if number not in test], test
