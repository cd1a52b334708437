"""Several results files as one table of pseudonymous responses, with a summary of what was read."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gardenpath import datasets
from gardenpath.errors import GardenpathError, log
from gardenpath.files import STDIN, checksum
from gardenpath.human.columns import SIMULATED
from gardenpath.human.sources import open_source
from gardenpath.human.tidy import DESIGN_ROLES, tidy
from gardenpath.study.human import Human, Task
from gardenpath.study.materials import Design
from gardenpath.text import Sentence

PUBLIC_COLUMNS = (
    *("participant", "trial", "sentence", "word_index", "word", "rt_ms", "correct", "n_words"),
    *(*DESIGN_ROLES, "practice", "repeat", SIMULATED),
)
_SLOWEST_SELF_PACED_MS = 550  # per word; mazes run slower than this, and self-paced reading faster


@dataclass(frozen=True)
class Trials:
    rows: pd.DataFrame
    summary: dict[str, Any]
    key: pd.DataFrame  # pseudonym to identifier: never stored unless the user asks for it


def read_trials(human: Human, design: Design | None = None, covariates: Sequence[str] = ()) -> Trials:
    if design:
        named = {role: getattr(design, role) for role in ("condition", "item", "region")}
        chosen = {role: name for role, name in named.items() if name not in (role, "word_index")}
        human = human.model_copy(update={"columns": human.columns | chosen})
    paths = datasets.expand(human.source, "human")
    sums = _distinct_checksums(paths)
    practice = human.exclude.practice
    extra = [*covariates, *human.where, *(practice if isinstance(practice, dict) else ["practice", "is_practice"])]
    parts, files, tasks = [], [], set()
    for number, path in enumerate(paths):
        source = open_source(path, human, extra)
        rows, base = tidy(source, human, covariates)
        if "participant" not in source.roles and len(paths) > 1:
            log.warning("Files without a participant column were each taken for one participant.")
            rows["person"] = str(path)
        parts.append(rows.assign(file=number))
        tasks.add(source.task)
        files.append(
            {"format": source.format, "columns": source.shown_roles, "index_from": base, "words": len(rows)}
            | {"other_rows": source.other_rows, "sha256": sums[number]}
        )
    rows = pd.concat(parts, ignore_index=True)
    key = _pseudonymise(rows, human.exclude.participants)
    _number_trials(rows)
    _number_words(rows)
    task = human.task or _task(tasks - {None}, rows)
    summary = {"files": files, "task": task} | _describe(rows, human)
    return Trials(rows.drop(columns=["person", "submission", "file", "run", "order"]), summary, key)


def _distinct_checksums(paths: list[Path]) -> list[str]:
    sums = ["" if path == STDIN or not path.is_file() else checksum(path) for path in paths]
    for number, digest in enumerate(sums):
        if digest and sums.index(digest) < number:
            raise GardenpathError(f"{paths[sums.index(digest)]} and {paths[number]} are the same file. Leave one out.")
    return sums


def _pseudonymise(rows: pd.DataFrame, unwanted: Sequence[str]) -> pd.DataFrame:
    """Each submission is a participant, numbered in order of appearance: a lab's computers share an IP hash."""
    number = rows.groupby(["person", "submission"], sort=False).ngroup().to_numpy()
    key = rows[["person", "submission"]].iloc[np.unique(number, return_index=True)[1]].reset_index(drop=True)
    key.insert(0, "participant", [f"P{n:03d}" if person else "" for n, person in enumerate(key["person"], 1)])
    rows["participant"] = key["participant"].array.take(number)
    rows["repeat"] = key["person"].duplicated().to_numpy()[number]
    spellings = key["person"].drop_duplicates().str.normalize("NFKC").str.casefold().str.rstrip(". ")
    if twins := int(spellings.duplicated().sum()):
        log.warning(
            f"{twins} identifier(s) differ from another only in case or a full stop, and were taken for other "
            "participants. `gardenpath trials --key FILE` lists them."
        )
    for place, name in enumerate(unwanted, 1):
        if name not in {*key["participant"], *key["person"]}:
            raise GardenpathError(
                f"Entry {place} of 'exclude: participants' is nobody's pseudonym or identifier. `gardenpath "
                "trials --key FILE` lists them."
            )
    rows["unwanted"] = rows["participant"].isin(unwanted) | rows["person"].isin(unwanted)
    return key.rename(columns={"person": "identifier"})


def _number_trials(rows: pd.DataFrame) -> None:
    reading = rows.groupby(["file", "run"], sort=False).ngroup().to_numpy()
    firsts = rows.iloc[np.unique(reading, return_index=True)[1]].reset_index(drop=True)
    firsts = firsts.sort_values(["file", "order"], kind="stable")
    rows["trial"] = (firsts.groupby("participant").cumcount() + 1).sort_index().to_numpy()[reading]
    again = firsts.duplicated(["participant", "sentence"]) & (firsts["participant"] != "")
    rows["repeat"] |= again.sort_index().to_numpy()[reading]


def word_spans(rows: pd.DataFrame) -> dict[str, Sentence]:
    """Each sentence, split at white space and wherever a row starts or ends inside a word."""
    found = rows.loc[rows["start"] >= 0, ["sentence", "start", "end"]].drop_duplicates()
    breaks: dict[str, set[int]] = {}
    for text, start, end in zip(*(found[name].tolist() for name in found), strict=True):
        inner = [cut for cut in (start, end) if 0 < cut < len(text) and " " not in text[cut - 1 : cut + 1]]
        breaks.setdefault(text, set()).update(inner)
    return {text: Sentence.from_text(text, cuts) for text, cuts in breaks.items()}


def _number_words(rows: pd.DataFrame) -> None:
    """Take each row's index and spelling from the sentence itself."""
    sentences = word_spans(rows)
    place = rows.groupby(["sentence", "start", "end"], sort=False).ngroup().to_numpy()
    distinct = rows.iloc[np.unique(place, return_index=True)[1]]
    found = []
    for text, start, end in zip(*(distinct[name].tolist() for name in ("sentence", "start", "end")), strict=True):
        spans = sentences[text].spans if start >= 0 else ()
        first = bisect_left(spans, (start, 0))
        found.append((first + 1, bisect_left(spans, (end, 0)) - first, text[start:end]))
    index, count, word = zip(*found, strict=True)
    lost = rows["start"] < 0
    rows["word_index"] = pd.Series(np.array(index)[place], dtype="Int64").mask(lost)
    rows["n_words"] = np.array(count)[place]
    rows["word"] = rows["word"].where(lost, pd.array(word, dtype="str").take(place))


def _task(stated: set[Task | None], rows: pd.DataFrame) -> Task:
    if len(stated) > 1:
        raise GardenpathError(
            "The files mix maze and self-paced reading, whose times do not compare. Give each a study."
        )
    if task := next(iter(stated), None):
        return task
    answered = rows[rows["correct"].notna()]
    # In self-paced reading `correct` is about a question, and so the same for the whole sentence.
    varies = answered.groupby(["participant", "trial"])["correct"].nunique().max() == 2
    if varies or (rows["rt_ms"] / rows["n_words"].clip(lower=1)).median() > _SLOWEST_SELF_PACED_MS:
        return "maze"
    log.warning("The task was taken for self-paced reading, going by the times. If it is a maze, set 'task: maze'.")
    return "self_paced"


def _describe(rows: pd.DataFrame, human: Human) -> dict[str, Any]:
    timed = rows["rt_ms"].dropna()
    participants = rows.loc[rows["participant"] != "", "participant"].nunique()
    if timed.empty:
        raise GardenpathError(f"{human.source[0]}: no word has a reading time. Name the right column for rt_ms.")
    if timed.median() < 20:
        log.warning(f"The median time is {timed.median():.3g}: the times look like seconds, or logs. Set 'rt_unit: s'.")
    if timed.median() > 30_000:
        log.warning(f"The median time is {timed.median():,.0f} ms: these look like time stamps, not reading times.")
    if not participants and rows.duplicated(["sentence", "start"]).mean() > 0.2:
        log.warning("Words repeat, but no column names participants. Set 'columns: {participant: ...}'.")
    if rows["repeat"].any() and not human.exclude.repeats:
        log.warning(
            f"{rows['repeat'].sum():,} responses come from a repeated submission or reading under one identifier, "
            "and are kept. To drop them, set 'exclude: {repeats: true}'."
        )
    return {
        "words": len(rows),
        "timed": len(timed),
        "participants": int(participants),
        "sentences": int(rows["sentence"].nunique()),
        "errors": int((~rows["correct"]).sum()) if rows["correct"].notna().any() else None,
        "median_rt_ms": float(timed.median()),
        SIMULATED: bool(rows[SIMULATED].any()),
    }


def summary_lines(summary: dict[str, Any]) -> list[str]:
    files = summary["files"]
    formats = dict.fromkeys(file["format"] for file in files)
    columns = dict.fromkeys(", ".join(f"{role} = {name}" for role, name in file["columns"].items()) for file in files)
    errors = summary["errors"]
    return [
        *(["These data are SIMULATED."] if summary[SIMULATED] else []),
        f"Format: {', '.join(formats)} ({len(files)} file{'s' * (len(files) > 1)})",
        f"Task: {summary['task'].replace('_', '-')}",
        *(f"Columns used: {line}" for line in columns),
        f"Word index in the file counts from: {', '.join(sorted({str(file['index_from']) for file in files}))}",
        f"Participants: {summary['participants'] or 'none (word means)'}",
        f"Words or phrases: {summary['words']:,}, of which {summary['timed']:,} timed",
        f"Sentences: {summary['sentences']:,}",
        f"Other rows (instructions, questions, forms): {sum(file['other_rows'] for file in files):,}",
        "Error rate: " + ("not recorded" if errors is None else f"{errors / summary['timed']:.1%} ({errors:,} words)"),
        f"Median time: {summary['median_rt_ms']:,.6g} ms",
    ]
