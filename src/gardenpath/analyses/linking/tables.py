"""The tables that the linking analysis publishes."""

from collections.abc import Iterator
from functools import partial

from gardenpath.analyses.columns import (
    CIRCUIT,
    CONDITION,
    HIGH,
    ITEM,
    LOW,
    MODEL,
    N_ITEMS,
    N_SUITES,
    REGION,
    REGION_NAME,
    SENTENCE,
    SUITE,
    SURPRISAL_BITS,
    TEXT,
    WORD,
    WORD_INDEX,
)
from gardenpath.io.contracts import Column, TableContract
from gardenpath.variable_names import MAX_LAG, SURPRISAL, name_at_lag

_declare_table = partial(TableContract, rests_on_human_data=True)

_N = Column("n", int, "The number of responses.")
_FIT = Column("fit", str, "The words that the regression was fitted on: all, non_critical, or fillers.")
_NOTE = Column("note", str, "Anything that was simplified or could not be done.")
_CRITICAL = Column("critical", bool, "Whether the word lies in a critical region of any suite.")
_RT_MS = Column("rt_ms", float, "The mean reading time, in milliseconds.")
_CONTRAST = Column(
    "contrast", str, "The harder condition minus the easier one. Conditions that a formula adds up are averaged."
)
_N_CONTRASTS = Column("n_contrasts", int, "The number of item contrasts that have a response in each condition.")
_P = Column("p", float, "The two-sided p-value.")


def _declare_predictors() -> Iterator[Column]:
    meanings = {
        "length": "The number of characters, or the value of the study's own column,",
        "frequency": "The Zipf frequency, or the value of the study's own column,",
        SURPRISAL: "The surprisal in bits",
    }
    for name, meaning in meanings.items():
        for lag in range(MAX_LAG + 1):
            which = f"the word or phrase at distance {lag} before this one" if lag else "this word or phrase"
            yield Column(name_at_lag(name, lag), float, f"{meaning} of {which}.", optional=True)


# The regressions

COEFFICIENTS = _declare_table(
    name="coefficients",
    row="One term of a regression of reading time on a model's surprisal.",
    key=("model", "fit", "term"),
    columns=(
        MODEL,
        _FIT,
        Column("term", str, "The predictor."),
        Column(
            "estimate",
            float,
            "The coefficient, in units of the response for each unit of the predictor. The unit of a variable that "
            "the study standardises is its standard deviation.",
        ),
        Column("std_error", float, "The standard error of the coefficient."),
        _N,
        Column("t", float, "The estimate divided by its standard error."),
        LOW,
        HIGH,
        Column("response", str, "What the regression predicts: rt_ms itself, its log, or its log odds (logit)."),
    ),
    always_published=("model", "fit", "term", "estimate", "std_error", "n"),
)
FITS = _declare_table(
    name="fits",
    row="One regression of reading time on a model's surprisal, as a whole.",
    key=("model", "fit"),
    columns=(
        MODEL,
        _FIT,
        Column(
            "method",
            str,
            "How it was fitted: mixed (a mixed model), ols (least squares), mixed_logistic or logistic.",
        ),
        Column("formula", str, "The regression that was fitted."),
        _N,
        Column("log_likelihood", float, "The log-likelihood of the fit."),
        Column("sigma", float, "The standard deviation of the residuals. A logistic model has none."),
        Column("converged", bool, "Whether this formula converged. A fuller one that did not is named in note."),
        Column("singular", bool, "Whether the variance of a random effect was estimated as zero."),
        _NOTE,
        Column("standard_errors", str, "How the standard errors of the coefficients were computed."),
        Column(
            "total_slope",
            float,
            "The mean change in the response when a word, and each earlier word in the formula, gains one bit.",
        ),
        Column("total_slope_low", float, "The lower end of the confidence interval of total_slope."),
        Column("total_slope_high", float, "The upper end of the confidence interval of total_slope."),
        Column("aic", float, "Akaike's information criterion. Compare it only between fits to the same responses."),
    ),
)

# Observed against predicted slowdown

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

EFFECTS = _declare_table(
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
EFFECTS_BY_CONTRAST = _declare_table(
    name="effects_by_contrast",
    row="The observed and the predicted slowdown in one contrast of a suite.",
    key=("model", "suite", "contrast"),
    columns=(MODEL, SUITE, _CONTRAST, *_EFFECT),
)
EFFECTS_BY_CIRCUIT = _declare_table(
    name="effects_by_circuit",
    row="The mean slowdown over those suites of a circuit that have enough data. The circuit All is the main result.",
    key=("model", "circuit"),
    columns=(MODEL, N_SUITES, *_EFFECT),
)
EFFECTS_AFTER = _declare_table(
    name="effects_after",
    row="The slowdown in a region that follows the critical one, in a study with spillover.",
    key=("model", "regions_after", "suite"),
    columns=(MODEL, Column("regions_after", int, "How many regions after the critical one."), SUITE, *_EFFECT),
)
EFFECTS_BY_ITEM = _declare_table(
    name="effects_by_item",
    row="The observed and the predicted slowdown in one contrast of one item.",
    key=("model", "suite", "contrast", "item"),
    columns=(MODEL, CIRCUIT, SUITE, _CONTRAST, ITEM, _OBSERVED, _SURPRISAL_CONTRAST, _PREDICTED),
)
SCALAR = _declare_table(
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
ROBUSTNESS = _declare_table(
    name="robustness",
    row="The main result when one choice of the analysis is changed.",
    key=("model", "choice"),
    columns=(
        MODEL,
        Column("choice", str, "What was changed from the planned analysis."),
        *_UNDERPREDICTION,
        N_SUITES,
        Column("suites_underpredicted", int, "The number of suites whose verdict is underpredicts."),
        _N,
        _NOTE,
    ),
)

# Residuals, and agreement on items

_RESIDUAL = (
    _N,
    Column("mean_residual_ms", float, "The mean of the observed reading time minus the predicted one."),
    Column("mean_abs_residual_ms", float, "The mean size of that difference, whatever its sign."),
)

RESIDUALS = _declare_table(
    name="residuals",
    row="The residuals of the fit on non-critical words, inside or outside the critical regions.",
    key=("model", "critical"),
    columns=(MODEL, _CRITICAL, *_RESIDUAL),
    always_published=("model", "critical", "n", "mean_residual_ms", "mean_abs_residual_ms"),
)
RESIDUALS_BY_SIDE = _declare_table(
    name="residuals_by_side",
    row="The residuals of the fit on non-critical words, in the critical regions of harder or of easier conditions.",
    key=("model", "side"),
    columns=(MODEL, Column("side", str, "Whether the condition is predicted to be harder or easier."), *_RESIDUAL),
)
CONSISTENCY = _declare_table(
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
ITEM_CORRELATIONS = _declare_table(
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

# Descriptions of the data

RT_BY_SURPRISAL = _declare_table(
    name="rt_by_surprisal",
    row="The means of a bin of responses that have about the same surprisal.",
    key=("model", "critical", "surprisal_bits"),
    columns=(MODEL, _CRITICAL, SURPRISAL_BITS.with_meaning("The mean surprisal, in bits."), _RT_MS, _N),
)
PROFILES = _declare_table(
    name="profiles",
    row="The means over items of one region in one condition.",
    key=("model", "suite", "condition", "region"),
    columns=(
        MODEL,
        SUITE,
        CONDITION,
        REGION,
        REGION_NAME,
        Column("observed_ms", float, "The mean reading time."),
        SURPRISAL_BITS.with_meaning("The mean surprisal per word or phrase, in bits."),
        Column("predicted_ms", float, "The mean reading time that the fit on non-critical words predicts."),
        Column("position", float, "The region's mean position among its sentence's regions, counted from 0."),
        Column("std_error", float, "The standard error of observed_ms over items."),
        N_ITEMS,
    ),
)
REGION_MEANS = _declare_table(
    name="region_means",
    row="The reading time per word or phrase in one region of one condition, in the order of the sentence.",
    key=("suite", "region", "condition"),
    columns=(
        SUITE,
        REGION,
        REGION_NAME,
        CONDITION,
        Column("mean_ms", float, "The mean of the participants' means, or of the items' if there are no participants."),
        LOW.with_meaning("The lower end of its within-participant interval (Cousineau 2005; Morey 2008)."),
        HIGH.with_meaning("The upper end of that interval."),
        Column("example", str, "The region's words in one item."),
        Column("critical", bool, "Whether a contrast tests this region in this condition."),
    ),
)
WORD_TIMES = _declare_table(
    name="word_times",
    row="The mean reading time of a word or phrase.",
    key=("sentence", "word_index", "word"),
    columns=(SENTENCE, WORD_INDEX, WORD, _RT_MS, _N, _CRITICAL, TEXT),
)
_PLACE_OF_RESPONSE = (
    Column("participant", str, "The participant's pseudonym. It is empty if the data are means over participants."),
    Column("trial", int, "The place of this sentence among those that the participant read, from 1."),
    Column("experiment", str, "The design or suite that the sentence belongs to. It is empty if there is none."),
    ITEM,
    CONDITION,
    REGION.with_meaning("The region's name."),
    TEXT,
    SENTENCE,
    WORD_INDEX,
    WORD,
    _RT_MS.with_meaning("The reading time, in milliseconds."),
)
ANALYSED_RESPONSES = _declare_table(
    name="responses",
    row="One participant's response to one word or phrase that was analysed.",
    key=(),
    columns=(
        *_PLACE_OF_RESPONSE,
        Column("unadjusted_rt_ms", float, "The reading time before it was residualised on length.", optional=True),
        Column("critical", bool, "Whether a design, a contrast or a suite's own prediction tests this region."),
        Column("filler", bool, "Whether its sentence is a stimulus of no suite or design that has critical regions."),
        Column("n_words", int, "The number of words that were shown together."),
        Column("word_in_sentence", int, "The word's place in its sentence of a natural text, from 1.", optional=True),
        *_declare_predictors(),
    ),
    meaning_of_further_columns=(
        "A factor or covariate under its name in the study, with data_ in front if that name is taken; or, in a "
        "study of several models, one model's surprisal, as in surprisal_bits_gpt2 and surprisal_bits_gpt2_lag1."
    ),
    in_workbook=False,  # It is for refitting in R, and would take longer to write than all other sheets together.
)
EXCLUDED_RESPONSES = _declare_table(
    name="excluded_responses",
    row="One word or phrase of the results files that was not analysed.",
    key=(),
    columns=(*_PLACE_OF_RESPONSE, Column("reason", str, "The first reason for leaving it out that applies to it.")),
)
EXCLUSIONS = _declare_table(
    name="exclusions",
    row="One reason for leaving responses out. A response is counted under the first reason that applies to it.",
    key=("reason",),
    columns=(
        Column("reason", str, "Why the responses were left out."),
        Column("rows", int, "The number of responses that were left out."),
    ),
    always_published=("reason", "rows"),
)
COVERAGE = _declare_table(
    name="coverage",
    row="How many of the remaining responses the analysis of one model could use.",
    key=("model",),
    columns=(
        MODEL,
        Column("analysed", int, "The number of responses that were used."),
        Column("no_surprisal", int, "The number of responses to words for which the model has no surprisal."),
        Column(
            "other_predictor_missing",
            int,
            "The number of responses that lack an earlier word's value or a covariate, or that have no logarithm.",
        ),
    ),
)
SENTENCE_MATCHES = _declare_table(
    name="sentence_matches",
    row="A sentence of the human data, with the suite's sentence that it matches or comes nearest to.",
    key=("sentence", "match", "stimulus_place"),
    columns=(
        SENTENCE,
        Column("match", str, "exact; the kind of difference that was ignored; design columns; near match; or filler."),
        Column("stimulus", str, "The sentence as the suite spells it."),
        Column("stimulus_place", str, "The suite, item and condition of that sentence."),
        Column("responses", int, "The number of rows of the human data that have this sentence."),
    ),
)

PUBLISHED = (
    COEFFICIENTS,
    FITS,
    EFFECTS,
    EFFECTS_BY_CONTRAST,
    EFFECTS_BY_CIRCUIT,
    EFFECTS_AFTER,
    EFFECTS_BY_ITEM,
    RESIDUALS,
    RESIDUALS_BY_SIDE,
    CONSISTENCY,
    ITEM_CORRELATIONS,
    SCALAR,
    ROBUSTNESS,
    RT_BY_SURPRISAL,
    PROFILES,
    REGION_MEANS,
    WORD_TIMES,
    ANALYSED_RESPONSES,
    EXCLUDED_RESPONSES,
    EXCLUSIONS,
    COVERAGE,
    SENTENCE_MATCHES,
)
_OF_ALL_MODELS = (
    REGION_MEANS,
    WORD_TIMES,
    ANALYSED_RESPONSES,
    EXCLUDED_RESPONSES,
    EXCLUSIONS,
    SENTENCE_MATCHES,
)
OF_EACH_MODEL = tuple(contract for contract in PUBLISHED if contract not in _OF_ALL_MODELS)
