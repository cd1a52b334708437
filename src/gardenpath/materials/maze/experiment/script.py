"""The experiment, in the terms that all its formats share."""

import json
from dataclasses import dataclass
from typing import TypedDict

import pandas as pd

from gardenpath.materials.maze.experiment.texts import Texts, split_paragraphs
from gardenpath.materials.maze.lists import Trial
from gardenpath.materials.maze.settings import MazeSettings


class ShownSentence(TypedDict):
    """One item in one condition. Each list has an element for each word."""

    suite: str
    item: str
    condition: str
    role: str
    words: list[str]
    distractors: list[str]
    kinds: list[str]
    regions: list[str]
    critical: list[bool]


@dataclass(frozen=True)
class Script:
    sentences: list[ShownSentence]
    practice: list[int]  # This and each of the lists holds places in `sentences`.
    lists: list[list[int]]
    texts: dict[str, list[str]]  # the paragraphs of each text
    settings: MazeSettings


def write_script(words: pd.DataFrame, lists: list[list[Trial]], texts: Texts, settings: MazeSettings) -> Script:
    sentences: list[ShownSentence] = []
    place_of_sentence = {}
    for (suite, item, condition, role), rows in words.groupby(["suite", "item", "condition", "role"], sort=False):
        place_of_sentence[suite, item, condition] = len(sentences)
        sentences.append(
            ShownSentence(
                suite=suite,
                item=item,
                condition=condition,
                role=role,
                words=rows["word"].tolist(),
                distractors=rows["distractor"].tolist(),
                kinds=rows["kind"].tolist(),
                regions=rows["region"].tolist(),
                critical=rows["critical"].tolist(),
            )
        )
    paragraphs = {key: split_paragraphs(text) for key, text in texts.items()}
    paragraphs["instructions"] = paragraphs["self_paced_instructions"]
    if settings.task == "maze":
        rule = "rule_with_second_try" if settings.second_try else "rule_without_second_try"
        paragraphs["instructions"] = paragraphs["maze_instructions"] + paragraphs[rule]
    return Script(
        sentences=sentences,
        practice=[place for place, sentence in enumerate(sentences) if sentence["role"] == "practice"],
        lists=[[place_of_sentence[item.suite, item.name, condition] for item, condition in each] for each in lists],
        texts=paragraphs,
        settings=settings,
    )


def format_javascript(value: object) -> str:
    """Return a literal in ASCII, which survives any server's encoding and cannot close a <script> element."""
    return json.dumps(value).replace("<", "\\u003c").replace(">", "\\u003e")


def format_array(lines: list[str]) -> str:
    """Return an array with one element on each line."""
    return "[\n" + ",\n".join(f"  {line}" for line in lines) + "\n]"
