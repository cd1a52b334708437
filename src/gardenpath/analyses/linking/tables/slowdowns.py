"""The tables that set the observed slowdowns beside those that each model predicts."""

from gardenpath.analyses.columns import (
    CIRCUIT,
    HIGH,
    ITEM,
    LOW,
    MODEL,
    N_ITEMS,
    N_SUITES,
    SUITE,
    SURPRISAL_BITS,
)
from gardenpath.analyses.linking.tables.columns import NOTE, N, declare_table
from gardenpath.io.contracts import Column

_CONTRAST = Column(
    "contrast", str, "The harder condition minus the easier one. Conditions that a formula adds up are averaged."
)
_N_CONTRASTS = Column("n_contrasts", int, "The number of item contrasts that have a response in each condition.")
_P = Column("p", float, "The two-sided p-value.")
_OBSERVED = Column(
    "observed_ms",
    float,
    "The participants' slowdown per word or phrase: the harder condition minus the easier one, in milliseconds, "
    "whatever the scale of the regression.",
)
_PREDICTED = Column(
    "predicted_ms",
    float,
    "The slowdown that the model's surprisal predicts with the slope that the study chose, in milliseconds.",
)
_SURPRISAL_CONTRAST = SURPRISAL_BITS.with_meaning("The same contrast between conditions, in the model's surprisal.")
_UNDERPREDICTION = (
    _OBSERVED,
    _PREDICTED,
    Column(
        "underprediction_ms",
        float,
        "How far predicted_ms falls short of observed_ms. It is positive if the model predicts too little difficulty.",
    ),
    LOW.with_meaning("The lower end of the confidence interval of underprediction_ms."),
    HIGH.with_meaning("The upper end of the confidence interval of underprediction_ms."),
    Column(
        "verdict",
        str,
        "underpredicts, overpredicts or no clear difference, as p_adjusted decides; too little data; or no positive "
        "slope or no negative slope, if more surprisal does not go with more difficulty.",
    ),
)
_EFFECT = (
    *_UNDERPREDICTION,
    Column("std_error", float, "The standard error of underprediction_ms."),
    _P,
    Column(
        "p_adjusted", float, "The p-value after Holm's correction for multiple comparisons, over this model's rows."
    ),
    Column("low_adjusted", float, "The same as low, with Bonferroni's correction for the model's number of rows."),
    Column("high_adjusted", float, "The same as high, with Bonferroni's correction for the model's number of rows."),
    Column("observed_low", float, "The lower end of the confidence interval of observed_ms."),
    Column("observed_high", float, "The upper end of the confidence interval of observed_ms."),
    Column("predicted_low", float, "The lower end of the confidence interval of predicted_ms."),
    Column("predicted_high", float, "The upper end of the confidence interval of predicted_ms."),
    Column("predicted_share", float, "predicted_ms divided by observed_ms."),
    Column("share_low", float, "The lower end of the interval of predicted_share. Empty if it has no bounds."),
    Column("share_high", float, "The upper end of the interval of predicted_share. Empty if it has no bounds."),
    Column("scale_factor", float, "observed_ms divided by predicted_ms. Empty if no slowdown at all is predicted."),
    Column("factor_low", float, "The lower end of the interval of scale_factor. Empty if it has no bounds."),
    Column("factor_high", float, "The upper end of the interval of scale_factor. Empty if it has no bounds."),
    _SURPRISAL_CONTRAST,
    CIRCUIT,
    N_ITEMS,
    _N_CONTRASTS,
    Column("n_participants", int, "The number of participants."),
    Column("df", float, "The degrees of freedom of the confidence intervals."),
    Column("predicted_non_critical_ms", float, "The same as predicted_ms, with the slope of the non-critical words."),
    Column("underprediction_non_critical_ms", float, "How far predicted_non_critical_ms falls short of observed_ms."),
    Column("low_non_critical", float, "The same as low, with the slope of the non-critical words."),
    Column("high_non_critical", float, "The same as high, with the slope of the non-critical words."),
)

EFFECTS = declare_table(
    name="effects",
    row="The observed and the predicted slowdown in one suite.",
    key=("model", "suite"),
    columns=(
        MODEL,
        SUITE,
        *_EFFECT,
        Column(
            "factor_to_reach",
            float,
            "The factor by which the slope must grow for the prediction to reach the interval of observed_ms. Empty "
            "if no steeper slope would reach it.",
        ),
    ),
    always_published=("model", "suite", "observed_ms", "predicted_ms", "underprediction_ms", "low", "high"),
)
EFFECTS_BY_CONTRAST = declare_table(
    name="effects_by_contrast",
    row="The observed and the predicted slowdown in one contrast of a suite.",
    key=("model", "suite", "contrast"),
    columns=(MODEL, SUITE, _CONTRAST, *_EFFECT),
)
EFFECTS_BY_CIRCUIT = declare_table(
    name="effects_by_circuit",
    row="The mean slowdown over those suites of a circuit that have enough data. The circuit All is the main result.",
    key=("model", "circuit"),
    columns=(MODEL, N_SUITES, *_EFFECT),
)
EFFECTS_AFTER = declare_table(
    name="effects_after",
    row="The slowdown in a region that follows the critical one, in a study with spillover.",
    key=("model", "regions_after", "suite"),
    columns=(MODEL, Column("regions_after", int, "How many regions after the critical one."), SUITE, *_EFFECT),
)
EFFECTS_BY_ITEM = declare_table(
    name="effects_by_item",
    row="The observed and the predicted slowdown in one contrast of one item.",
    key=("model", "suite", "contrast", "item"),
    columns=(MODEL, CIRCUIT, SUITE, _CONTRAST, ITEM, _OBSERVED, _SURPRISAL_CONTRAST, _PREDICTED),
)
SCALAR = declare_table(
    name="scalar",
    row="How many suites the model would account for if its slope were steeper by some factor.",
    key=("model", "factor"),
    columns=(
        MODEL,
        Column("factor", float, "The number by which the fitted slope is multiplied."),
        Column("share_reached", float, "The share of suites in which the prediction then reaches the human interval."),
        Column("share_within", float, "The share of suites in which the prediction then lies within that interval."),
    ),
)
ROBUSTNESS = declare_table(
    name="robustness",
    row="The main result when one choice of the analysis is changed.",
    key=("model", "choice"),
    columns=(
        MODEL,
        Column("choice", str, "What was changed from the planned analysis."),
        *_UNDERPREDICTION,
        N_SUITES,
        Column("suites_underpredicted", int, "The number of suites whose verdict is underpredicts."),
        N,
        NOTE,
    ),
)
CONSISTENCY = declare_table(
    name="consistency",
    row="How often a suite's item contrasts go the predicted way. The suite All is the mean of the suites.",
    key=("model", "suite"),
    columns=(
        MODEL,
        SUITE,
        Column(
            "human_share",
            float,
            "The share of item contrasts in which people had more difficulty in the harder condition.",
        ),
        Column("model_share", float, "The share of item contrasts in which the harder condition had more surprisal."),
        _N_CONTRASTS,
        Column("correlation", float, "Pearson's r between human_share and model_share, over the suites."),
    ),
)
ITEM_CORRELATIONS = declare_table(
    name="item_correlations",
    row="How well a model knows which items of a suite are hard. The suite All pools the suites.",
    key=("model", "suite"),
    columns=(
        MODEL,
        SUITE,
        Column("correlation", float, "Pearson's r between the items' observed and predicted slowdowns, by contrast."),
        LOW,
        HIGH,
        Column("split_half", float, "The mean correlation between the slowdowns of two random halves of participants."),
        Column("ceiling", float, "The correlation that a perfect model would reach with data as noisy as these."),
        N_ITEMS,
    ),
)

PUBLISHED = (
    EFFECTS,
    EFFECTS_BY_CONTRAST,
    EFFECTS_BY_CIRCUIT,
    EFFECTS_AFTER,
    EFFECTS_BY_ITEM,
    SCALAR,
    ROBUSTNESS,
    CONSISTENCY,
    ITEM_CORRELATIONS,
)
