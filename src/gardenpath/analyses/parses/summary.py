"""Each RNNG's accuracy as a parser, and how far its surprisals move when its beams are doubled."""

import pandas as pd

from gardenpath.analyses.jobs import Summary, SummaryJob
from gardenpath.analyses.parses.settings import ParseKeys
from gardenpath.analyses.parses.tables import DOUBLED_BEAMS, PARSERS


def summarise_parsers(job: SummaryJob[ParseKeys]) -> Summary:
    words = job.tables.get(DOUBLED_BEAMS.name, pd.DataFrame(columns=DOUBLED_BEAMS.column_names))
    rows = []
    for model in job.study.parsers:
        training = job.models[model.name]["training"]
        row = {"model": model.name, **model.model_dump(include={"action_beam", "word_beam", "fast_track"})}
        if training and (scores := training.get("brackets")):
            row |= {
                "n_trees": scores["trees"],
                "bracket_precision": scores["precision"],
                "bracket_recall": scores["recall"],
                "bracket_f1": scores["f1"],
            }
        of_model = words[words["model"] == model.name]
        rows.append(row | _describe_changes((of_model["doubled_bits"] - of_model["surprisal_bits"]).dropna()))
    return Summary({PARSERS.name: pd.DataFrame(rows, columns=PARSERS.column_names)})


def _describe_changes(changes: "pd.Series[float]") -> dict[str, float]:
    if changes.empty:
        return {}
    return {
        "n_words": len(changes),
        "mean_change_bits": changes.mean(),
        "mean_absolute_change_bits": changes.abs().mean(),
        "largest_change_bits": changes.abs().max(),
        "share_over_one_bit": (changes.abs() > 1).mean(),
    }
