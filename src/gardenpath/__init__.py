"""Word surprisal, syntactic test suites, and how far models underpredict human reading times.

The names in `__all__` are the public API. Everything else may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gardenpath.errors import GardenpathError

if TYPE_CHECKING:
    from gardenpath.api import (
        Model,
        annotate,
        compute_hidden_states,
        compute_measures,
        estimate_power,
        estimate_power_curve,
        fetch_study,
        load_model,
        make_maze,
        predict_effects,
        read_trials,
        run_study,
        score_pairs,
        score_suites,
        score_words,
        simulate_trials,
        snakefile,
    )

__version__ = "0.2.0"
__all__ = [
    "GardenpathError",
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


def __getattr__(name: str) -> Any:
    """Load the API on first use: pandas alone would make `gardenpath --help` slow."""
    if name in __all__:
        return getattr(import_module("gardenpath.api"), name)
    raise AttributeError(f"module 'gardenpath' has no attribute '{name}'")
