"""A SIMULATED 2 x 2 experiment in a Latin square, with fillers. The sentences are model-written."""

import numpy as np
import pandas as pd
from experiments import experiment_from
from small_studies import NOUNS, VERBS

from gardenpath.analyses.linking.settings import AnalysisSettings
from gardenpath.human.design.settings import Design

REGIONS = ["start", "start", "noun", "verb", "adverb", "adverb", "end", "end"]


def list_words(items=12, fillers=6, seed=0):
    """Return a row for each word. The verb has 4 bits more surprisal if `grammar` is bad."""
    rows = []
    for item in range(items):
        for grammar, number in [(g, n) for g in ("good", "bad") for n in ("sg", "pl")]:
            verb = VERBS[item] if grammar == "good" else VERBS[item][:-1] + "z"
            words = ["This" if number == "sg" else "Some", "lone", NOUNS[item], verb, "very", "quietly", "at", "night"]
            rows += [
                (item + 1, f"{grammar}_{number}", grammar, number, " ".join(words), region, index, word)
                for index, (region, word) in enumerate(zip(REGIONS, words, strict=True), 1)
            ]
    for filler in range(fillers):
        words = ["Nobody", "saw", "that", NOUNS[filler], "near", "the", "old", NOUNS[-1 - filler]]
        rows += [(101 + filler, "filler", "", "", " ".join(words), "", *numbered) for numbered in enumerate(words, 1)]
    columns = ["item", "condition", "grammar", "number", "sentence", "region", "word_index", "word"]
    words = pd.DataFrame(rows, columns=columns)
    # Each position of an item has the same surprisal in all conditions, so only the planted bits differ.
    noise = np.random.default_rng(seed).gamma(4, 2, (120, 9))[words["item"], words["word_index"]].round(3)
    return words.assign(bits=noise + 4 * ((words["grammar"] == "bad") & (words["region"] == "verb")))


def simulate_trials(words, participants=16, slope=10, extra_ms=60, noise=15, seed=0):
    """Return the trials. A bad verb costs `extra_ms` beyond its surprisal, but only after a plural."""
    rng, conditions = np.random.default_rng(seed), [name for name in words["condition"].unique() if name != "filler"]
    readings = []
    for number in range(participants):
        own_condition = np.array(conditions)[(words["item"] + number) % len(conditions)]
        seen = words[(words["condition"] == own_condition) | (words["condition"] == "filler")]
        readings.append(seen.assign(participant=f"person{number}", rt=rng.normal(700, 50)))
    rows = pd.concat(readings, ignore_index=True)
    is_costly = (rows["condition"] == "bad_pl") & (rows["region"] == "verb")
    rt = rows["rt"] + slope * rows["bits"] + extra_ms * is_costly + rng.normal(0, noise, len(rows))
    return rows.assign(rt=rt.round(2), correct=True)


def make_design(**settings):
    return Design(**{"factors": ["grammar", "number"], "critical": "verb"} | settings)


def prepare(folder, trials, design=None, suites=(), analysis=None, **human):
    trials.drop(columns="bits", errors="ignore").to_csv(folder / "times.csv", index=False)
    settings = AnalysisSettings(**{"method": "ols"} | (analysis or {}))
    return experiment_from(folder / "times.csv", suites, design or make_design(), None, settings, task="maze", **human)
