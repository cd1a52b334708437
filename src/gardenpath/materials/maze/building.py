"""The steps from the items to the folder of an experiment."""

import codecs
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from gardenpath.errors import GardenpathError, log
from gardenpath.io.files import compute_checksum, write_text
from gardenpath.io.tables import write_delimited
from gardenpath.materials.maze import folder as folders
from gardenpath.materials.maze.distractors import review
from gardenpath.materials.maze.distractors.choices import Choice, Choices, Uses
from gardenpath.materials.maze.distractors.lexicon import Lexicon, load_lexicon
from gardenpath.materials.maze.distractors.nonwords import choose_nonwords
from gardenpath.materials.maze.distractors.positions import Position, list_positions
from gardenpath.materials.maze.distractors.real_words import choose_words
from gardenpath.materials.maze.distractors.spelling import copy_form, get_core
from gardenpath.materials.maze.experiment import ibex, jspsych
from gardenpath.materials.maze.experiment.script import write_script
from gardenpath.materials.maze.experiment.texts import read_texts
from gardenpath.materials.maze.items import Item
from gardenpath.materials.maze.lists import Trial, count_words, estimate_minutes, make_lists
from gardenpath.materials.maze.settings import MazeSettings
from gardenpath.materials.maze.sources import Sources
from gardenpath.materials.maze.study_file import format_study_files
from gardenpath.models.choosing.chooser import Chooser
from gardenpath.models.protocol import Scorer
from gardenpath.models.settings import ModelSettings
from gardenpath.prose import count_things

FIRST_DISTRACTOR = "x-x-x"
_ITEM_COLUMNS = ["suite", "item", "condition", "word_index", "word", "distractor", "kind", "critical", "region"]


def build_experiment(
    sources: Sources, model: ModelSettings, scorer: Scorer, settings: MazeSettings, out: Path, record: folders.Record
) -> pd.DataFrame:
    """Write the experiment into `out`, and return its table of items. Every input is checked before the model runs."""
    if model.type == "cloze":
        raise GardenpathError("Cloze norms cannot score words that nobody wrote. Name a language model.")
    chooser = Chooser(scorer, joiner=settings.joiner)
    texts, default_texts = read_texts(out / folders.TEXTS)
    own_jspsych = jspsych.read_own_copy(Path(settings.jspsych)) if settings.jspsych else None
    ibex.check_words(sources.items, settings)
    lists = make_lists(sources.items, settings.seed)
    files = format_study_files(sources, model, settings)

    positions, sheet = [], None
    if settings.task == "maze":
        positions = list_positions(sources.items, settings)
        sheet = _choose_distractors(sources.items, positions, chooser, settings, out, record)
    words = _tabulate_words(sources.items, positions, record.choices)
    script = write_script(words, lists, texts, settings)
    if "jspsych" in settings.formats:
        files |= jspsych.format_files(script)
    files |= ibex.format_files(script)
    items = words.loc[~words["practice"], _ITEM_COLUMNS].reset_index(drop=True)
    list_table = _tabulate_lists(lists)
    files["items.csv"] = _format_csv(items)
    files["practice.csv"] = _format_csv(words.loc[words["practice"], _ITEM_COLUMNS])
    files["lists.csv"] = _format_csv(list_table)

    # Excel needs the byte order mark to read the file as UTF-8.
    review_file = None if sheet is None else codecs.BOM_UTF8 + _format_csv(review.keep_cells_as_text(sheet))
    folders.write_folder(out, files, review_file, record)
    if sheet is not None:
        _report_on_distractors(sheet, items, out)
    if default_texts:
        write_text(out / folders.TEXTS, default_texts)
    if "jspsych" in settings.formats:
        jspsych.install_library(out, own_jspsych)
    items.attrs = {"lists": list_table.to_dict("records"), "durations": _list_durations(sources.items, lists, settings)}
    return items


def _choose_distractors(
    items: Sequence[Item],
    positions: list[Position],
    chooser: Chooser,
    settings: MazeSettings,
    out: Path,
    record: folders.Record,
) -> pd.DataFrame:
    """Bring the record's choices up to date, and return the sheet for review."""
    stimulus_words = [get_core(word.text) for item in items for words in item.sentences.values() for word in words]
    lexicon = load_lexicon(settings, stimulus_words)
    choices = record.choices
    had_distractors = {key: choice.distractor for key, choice in choices.items()}
    for path in folders.list_review_sheets(out):
        review.apply_review(path, positions, choices, lexicon)
    _adopt_settings(record, _describe_choosing(chooser, settings), out)
    _forget_excluded_choices(choices, lexicon)
    is_fresh_start = not choices
    for position in positions:
        choices.setdefault(position.key, Choice())

    uses = Uses(positions, choices)
    unscored = [each for each in positions if each.kind == "word" and choices[each.key].scores is None]
    if lacking := [each for each in positions if each.kind == "nonword" and choices[each.key].distractor is None]:
        choose_nonwords(lacking, choices, uses, lexicon, settings.seed)
    if unscored:
        choose_words(unscored, choices, uses, lexicon, chooser, settings)

    if not is_fresh_start:
        new_keys = [each.key for each in positions if choices[each.key].distractor != had_distractors.get(each.key)]
        log.info(f"New distractors: {len(new_keys):,}. The other {len(positions) - len(new_keys):,} are as they were.")
        record.new = new_keys or record.new
    return review.tabulate_review(positions, choices, lexicon, set(record.new))


def _describe_choosing(chooser: Chooser, settings: MazeSettings) -> dict[str, Any]:
    """Return what decides every distractor. A review must outlast a move to another computer or device."""
    info = dict(chooser.model.info)
    return {
        "model": {key: info.get(key) for key in ("content", "start_token", "temperature", "context_limit")},
        "word_list": compute_checksum(Path(settings.word_list)) if settings.word_list else None,
        **settings.model_dump(include={"seed", "threshold", "language", "joiner"}),
    }


def _adopt_settings(record: folders.Record, chosen_with: dict[str, Any], out: Path) -> None:
    """Start afresh if the distractors were chosen in another way, unless that would undo the user's review."""
    changed = next((key for key, value in record.chosen_with.items() if chosen_with.get(key) != value), None)
    if changed and any(choice.rejected for choice in record.choices.values()):
        earlier = "" if changed in ("model", "word_list") else f" It was {record.chosen_with[changed]!r}."
        raise GardenpathError(
            f"You have reviewed the distractors in {out}, and with another '{changed}' they would all be chosen "
            f"again.{earlier} Give the same as before, or choose another --out."
        )
    if changed:
        log.warning(f"'{changed}' has changed, so all distractors were chosen again.")
        record.choices.clear()
        record.new.clear()
    record.chosen_with = chosen_with


def _forget_excluded_choices(choices: Choices, lexicon: Lexicon) -> None:
    for key, choice in choices.items():
        if choice.distractor and not choice.by_user and choice.distractor in lexicon.exclusions:
            choices[key] = Choice(rejected=choice.rejected)


def _tabulate_words(items: Sequence[Item], positions: Sequence[Position], choices: Choices) -> pd.DataFrame:
    """Return a row for each word of each sentence, with its distractor as it is shown."""
    position_of_word = {
        (position.item.suite, position.item.name, *place): position
        for position in positions
        for place in position.places
    }
    rows = []
    for item in items:
        for condition, words in item.sentences.items():
            for index, word in enumerate(words):
                distractor, kind = FIRST_DISTRACTOR if positions else "", "none"
                if position := position_of_word.get((item.suite, item.name, condition, index)):
                    distractor, kind = copy_form(str(choices[position.key].distractor), word.text), position.kind
                labels = (item.suite, item.name, condition, index + 1)
                rows.append((*labels, word.text, distractor, kind, word.is_critical, word.region_name, item.role))
    table = pd.DataFrame(rows, columns=[*_ITEM_COLUMNS, "role"])
    return table.assign(practice=table["role"] == "practice")


def _tabulate_lists(lists: list[list[Trial]]) -> pd.DataFrame:
    rows = [
        (number, item.suite, item.name, condition, place)
        for number, trials in enumerate(lists, 1)
        for place, (item, condition) in enumerate(trials, 1)
    ]
    return pd.DataFrame(rows, columns=["list", "suite", "item", "condition", "trial"])


def _list_durations(items: Sequence[Item], lists: list[list[Trial]], settings: MazeSettings) -> list[dict[str, float]]:
    practice = [Trial(item, condition) for item in items if item.role == "practice" for condition in item.sentences]
    sessions = [[*practice, *trials] for trials in lists]
    return [
        {
            "list": number,
            "sentences": len(trials),
            "words": count_words(trials),
            "minutes": round(estimate_minutes(trials, settings.task), 1),
        }
        for number, trials in enumerate(sessions, 1)
    ]


def _format_csv(table: pd.DataFrame) -> bytes:
    text = io.StringIO()
    write_delimited(table, text, ",")
    return text.getvalue().encode()


def _report_on_distractors(sheet: pd.DataFrame, items: pd.DataFrame, out: Path) -> None:
    kinds = sheet["kind"].value_counts()
    log.info(
        f"Distractors: {count_things(kinds.get('word', 0), 'word')} and "
        f"{count_things(kinds.get('nonword', 0), 'non-word')}."
    )
    at_nonwords = items.loc[items["kind"] == "nonword", "critical"]
    if at_nonwords.any():
        log.info(f"Of the choices with a non-word, {at_nonwords.mean():.0%} are at a critical word.")
    for doubt, verb in (
        (review.BELOW_THRESHOLD, "miss their threshold"),
        (review.UNSCORED, "are unknown to the model"),
    ):
        if count := int(sheet["doubt"].str.contains(doubt, regex=False).sum()):
            log.warning(
                f"{count:,} of the {kinds['word']:,} word distractors {verb}. They are at the top of "
                f"{out / folders.REVIEW}."
            )
