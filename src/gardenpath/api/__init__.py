"""The Python side of each command, for notebooks and Quarto."""

from gardenpath.api.annotating import annotate
from gardenpath.api.experiments import estimate_power, read_trials, simulate_trials
from gardenpath.api.eye_tracking import compute_measures
from gardenpath.api.maze import make_maze, predict_effects
from gardenpath.api.models import Model, load_model
from gardenpath.api.planning import estimate_power_curve
from gardenpath.api.scoring import score_pairs, score_suites, score_words
from gardenpath.api.states import compute_hidden_states
from gardenpath.pipeline.bundle import snakefile
from gardenpath.pipeline.launch import fetch_study, run_study

__all__ = [
    "Model",
    "annotate",
    "compute_hidden_states",
    "compute_measures",
    "estimate_power",
    "estimate_power_curve",
    "fetch_study",
    "load_model",
    "make_maze",
    "predict_effects",
    "read_trials",
    "run_study",
    "score_pairs",
    "score_suites",
    "score_words",
    "simulate_trials",
    "snakefile",
]
