"""Which of a study's models are checkpoints of one training run, and where each lies on the run's curve."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import pandas as pd

from gardenpath.analyses.curves.architectures import label_settings
from gardenpath.analyses.curves.checkpoints.amounts import find_amount
from gardenpath.errors import log
from gardenpath.labels import list_first_few
from gardenpath.models.huggingface.settings import AMOUNT_KEYS, HuggingFaceSettings
from gardenpath.models.settings import ModelSettings

STEPS, TOKENS = "train_steps", "train_tokens"
_COLUMNS = ["model", "grid", "architecture", TOKENS, "seed", STEPS, "checkpoint"]


def tabulate_checkpoints(models: Sequence[ModelSettings]) -> pd.DataFrame:
    """Return a row for each checkpoint that has a place on a curve. Its `architecture` is the label of its run."""
    rows = []
    for label, run in _group_into_runs(models).items():
        table = _tabulate_run(label, run)
        has_checkpoints = any(model.has_revision for model in run) or table[STEPS].notna().any()
        if not (len(run) > 1 and has_checkpoints) and not any(model.find_changed(AMOUNT_KEYS) for model in run):
            continue  # Its grid varies something else, such as the temperature.
        table = _put_in_order(table, label, all(model.tokens_per_step for model in run))
        if table[choose_unit(table)].nunique() > 1:
            rows.append(table)
        elif not table.empty:
            log.warning(
                f"{label} gets no learning curve, which takes two checkpoints with different amounts of training."
            )
    return pd.concat(rows, ignore_index=True) if rows else pd.DataFrame(columns=_COLUMNS)


def choose_unit(run: pd.DataFrame) -> str:
    """Return the column that tells more of a run's checkpoints apart. Tokens can be compared between runs."""
    return TOKENS if run[TOKENS].nunique() >= run[STEPS].nunique() else STEPS


def warn_of_equal_checkpoints(checkpoints: pd.DataFrame, tables: Mapping[str, pd.DataFrame]) -> None:
    """A repository may hold the same weights under several revisions, which would look like a plateau."""
    for table, column in (("surprisal", "surprisal_bits"), ("pairs", "good_bits")):
        if table not in tables:
            continue
        bits = {model: values.to_numpy().tobytes() for model, values in tables[table].groupby("model")[column]}
        scored = checkpoints[checkpoints["model"].isin(bits)]
        for (label, _), equal in scored.groupby(["architecture", scored["model"].map(bits)], sort=False):
            if len(equal) > 1:
                log.warning(
                    f"{label}: the checkpoints {list_first_few(equal['checkpoint'])} give exactly the same scores, so "
                    "their files probably hold the same weights. Check that before you report the curve."
                )


def _tabulate_run(label: str, run: Sequence[HuggingFaceSettings]) -> pd.DataFrame:
    rows = []
    for model in run:
        steps, tokens = find_amount(model)
        checkpoint = model.revision if model.has_revision else model.name
        rows.append((model.name, model.grid, label, tokens, None, steps, checkpoint))
    table = pd.DataFrame(rows, columns=_COLUMNS, dtype=object)
    return table.astype(dict.fromkeys(_COLUMNS, "str") | dict.fromkeys([TOKENS, "seed", STEPS], "Int64"))


def _put_in_order(run: pd.DataFrame, label: str, steps_give_tokens: bool) -> pd.DataFrame:
    """Sort a run by its amount of training, and leave out the checkpoints whose amount is not known."""
    unit = choose_unit(run)
    if unknown := run.loc[run[unit].isna(), "checkpoint"].tolist():
        key = unit if run[unit].notna().any() and not steps_give_tokens else STEPS
        log.warning(
            f"{label}: {len(unknown)} of {len(run)} checkpoints are left out of the learning curve, since their amount "
            f"of training is not known: {list_first_few(unknown)}. Give it with '{key}' (docs/large_models.md)."
        )
    return run.dropna(subset=unit).sort_values(unit, kind="stable")


def _group_into_runs(models: Sequence[ModelSettings]) -> dict[str, list[HuggingFaceSettings]]:
    """A run's checkpoints belong to one grid, and differ only in their revision and their amount of training."""
    grids: dict[str, list[HuggingFaceSettings]] = {}
    for model in models:
        if isinstance(model, HuggingFaceSettings) and model.grid:
            grids.setdefault(model.grid, []).append(model)
    has_trained_models = {model.grid for model in models if model.corpus_to_train_on}
    runs: dict[str, list[HuggingFaceSettings]] = {}
    for grid, members in grids.items():
        name = f"{grid}-checkpoints" if grid in has_trained_models else grid
        for model, varied in zip(members, _find_varied_settings(members), strict=True):
            runs.setdefault(label_settings(name, varied), []).append(model)
    return runs


def _find_varied_settings(models: Sequence[HuggingFaceSettings]) -> Iterator[dict[str, object]]:
    origins = [_find_origin(model) for model in models]
    short_names = [Path(origin).name for origin in origins]
    if len(set(short_names)) == len(set(origins)):
        origins = short_names
    entries = [
        model.model_dump(mode="json", exclude={"name", "revision", *AMOUNT_KEYS}) | {"source": origin}
        for model, origin in zip(models, origins, strict=True)
    ]
    for entry in entries:
        varied = {key: value for key, value in entry.items() if any(other.get(key) != value for other in entries)}
        yield {key: value for key, value in varied.items() if value != ""}


def _find_origin(model: HuggingFaceSettings) -> str:
    """Return the repository or folder that holds the model's run. Without a revision, only the grid names the run."""
    if not model.has_revision:
        return ""
    if model.is_folder:
        return str(Path(model.source).parents[len(Path(str(model.revision)).parts) - 1])
    return model.source
