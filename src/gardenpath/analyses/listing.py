"""The list of analyses. Each may use the tables of those before it."""

from typing import Any

from gardenpath.analyses.acceptability import ACCEPTABILITY
from gardenpath.analyses.cloze import FILL_IN
from gardenpath.analyses.curves import CURVES
from gardenpath.analyses.factorial import FACTORIAL
from gardenpath.analyses.inductive_bias import INDUCTIVE_BIAS
from gardenpath.analyses.interface import Analysis
from gardenpath.analyses.linking import LINKING
from gardenpath.analyses.overview import OVERVIEW
from gardenpath.analyses.pairs import PAIRS
from gardenpath.analyses.parses import PARSES
from gardenpath.analyses.predictive_power import PREDICTIVE_POWER
from gardenpath.analyses.probing import ERASURE, PROBING
from gardenpath.analyses.suites import SUITES
from gardenpath.analyses.understanding import UNDERSTANDING

ANALYSES: tuple[Analysis[Any], ...] = (
    SUITES,
    LINKING,
    PREDICTIVE_POWER,
    FACTORIAL,
    PARSES,
    OVERVIEW,
    PAIRS,
    ACCEPTABILITY,
    FILL_IN,
    UNDERSTANDING,
    PROBING,
    ERASURE,
    INDUCTIVE_BIAS,
    CURVES,
)
STEPS = {step.name: step for analysis in ANALYSES for step in analysis.steps}
