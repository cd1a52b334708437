"""From each model's scores to its accuracies, on the items and candidates that all the models share."""

import pandas as pd

from gardenpath.analyses.cloze import READ_BLANKS, tables
from gardenpath.analyses.cloze.outcomes import judge_items
from gardenpath.analyses.cloze.settings import FillInKeys
from gardenpath.analyses.jobs import Summary, SummaryJob, Tables
from gardenpath.errors import log
from gardenpath.models.filling.blanks import Blank
from gardenpath.stats.accuracy import ALL, compute_accuracies, repeat_under_all

_CANDIDATE_KEY = ["test", "item", "candidate"]
_SCORE_KEY = ["model", "test", "group", "candidates"]


def summarise_fill_in_tests(job: SummaryJob[FillInKeys]) -> Summary:
    stage = job.get_stage(READ_BLANKS)
    published = {}
    if tables.OWN_SCORES.name in job.tables:
        own_scores, vocabularies = job.tables[tables.OWN_SCORES.name], job.tables.get(tables.OWN_VOCABULARY.name)
        published = compare_models(stage.tables[tables.BLANKS.name], own_scores, vocabularies, job.study.analysis.level)
    return Summary(published, facts=stage.facts["origins"], checksums=stage.facts["checksums"])


def compare_models(
    blanks: pd.DataFrame, own_scores: pd.DataFrame, vocabularies: pd.DataFrame | None, level: float
) -> Tables:
    """Return the published tables. `vocabularies` is None if every item lists its candidates."""
    own_words = {} if vocabularies is None else {model: words.split() for model, words in vocabularies.to_numpy()}
    shared_words = frozenset.intersection(*map(frozenset, own_words.values())) if own_words else frozenset()
    scores = _join_scores(blanks, own_scores)
    items = pd.concat(
        [
            judge_items(rows, own_words.get(model, []), shared_words)
            for model, rows in scores.groupby("model", sort=False)
        ],
        ignore_index=True,
    )
    accuracies = _compute_accuracies(items, scores, level)
    _warn_of_items_outside(accuracies[accuracies["group"] == ALL])
    published = {
        tables.SCORES.name: accuracies,
        tables.ITEMS.name: items,
        tables.CANDIDATES.name: scores[tables.CANDIDATES.column_names],
    }
    if vocabularies is not None:
        published[tables.VOCABULARY.name] = pd.DataFrame({"word": sorted(shared_words)}, dtype="str")
    return published


def _join_scores(blanks: pd.DataFrame, own_scores: pd.DataFrame) -> pd.DataFrame:
    """Return each model's scores in the order of the blanks. A candidate is `shared` if no model lacks its score."""
    sentences = [str(Blank(before, after)) for before, after in zip(blanks["before"], blanks["after"], strict=True)]
    blanks = blanks.assign(sentence=sentences)
    of_models = own_scores.groupby("model", sort=False)
    scores = pd.concat([blanks.merge(rows, on=_CANDIDATE_KEY, validate="one_to_one") for _, rows in of_models])
    scores = scores.reset_index(drop=True).assign(shared=lambda table: table["bits"].notna())
    return scores.assign(shared=scores.groupby(_CANDIDATE_KEY)["shared"].transform("all"))


def _compute_accuracies(items: pd.DataFrame, scores: pd.DataFrame, level: float) -> pd.DataFrame:
    # A whole test comes before its groups.
    items = repeat_under_all(items, "group").sort_values("group", key=lambda group: group != ALL, kind="stable")
    items = items.assign(
        tied=False,
        is_in_top=(items["rank"] <= tables.TOP).astype("Float64").where(items["candidates"] == tables.OPEN),
        left_only=items["left_only"] & items["rank"].notna(),
    )
    further = items.groupby(_SCORE_KEY).agg(
        top5_accuracy=("is_in_top", "mean"),
        chance=("chance", "mean"),
        n_outside_own=("outside_own", "sum"),
        n_left_only=("left_only", "sum"),
    )
    table = compute_accuracies(items, _SCORE_KEY, level).rename(columns={"n_missing": "n_outside"})
    table = table.join(further.astype({"top5_accuracy": float}), on=_SCORE_KEY)
    table = table.join(_count_commonest_answer(items, scores), on=["test", "group"])
    return table.assign(majority=table["n_commonest"] / table["n_items"])[tables.SCORES.column_names]


def _count_commonest_answer(items: pd.DataFrame, scores: pd.DataFrame) -> pd.Series:
    """Return for each test and group the greatest number of counted items that one word would get right."""
    shared = scores[scores["shared"]].drop_duplicates(_CANDIDATE_KEY)
    # A word that is right in one context of an item and wrong in the other gets nothing right.
    is_right = shared.groupby(["test", "item", shared["word"].str.lower()])["is_answer"].all().reset_index()
    counted = items.dropna(subset="rank")[["test", "item", "group"]].drop_duplicates()
    counts = counted.merge(is_right, on=["test", "item"]).groupby(["test", "group", "word"])["is_answer"].sum()
    return counts.groupby(["test", "group"]).max().rename("n_commonest")


def _warn_of_items_outside(overall: pd.DataFrame) -> None:
    for test, models in overall.groupby("test", sort=False):
        narrowest = models.loc[models["n_outside_own"].idxmax()]
        if narrowest["n_outside"]:
            log.warning(
                f"{test}: {narrowest['n_outside']:,} of {narrowest['n_outside'] + narrowest['n_items']:,} items are "
                "left out for every model, since their answer or all their other candidates are outside the shared "
                f"vocabulary. The vocabulary of {narrowest['model']} alone rules out {narrowest['n_outside_own']:,}."
            )
