"""The tables of each model's regressions, and of the responses that they were fitted to."""

from gardenpath.analyses.columns import (
    CONDITION,
    HIGH,
    LOW,
    MODEL,
    N_ITEMS,
    REGION,
    REGION_NAME,
    SUITE,
    SURPRISAL_BITS,
)
from gardenpath.analyses.linking.tables.columns import CRITICAL, NOTE, RT_MS, N, declare_table
from gardenpath.io.contracts import Column

_FIT = Column("fit", str, "The words that the regression was fitted on: all, non_critical, or fillers.")

COEFFICIENTS = declare_table(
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
        N,
        Column("t", float, "The estimate divided by its standard error."),
        LOW,
        HIGH,
        Column("response", str, "What the regression predicts: rt_ms itself, its log, or its log odds (logit)."),
    ),
    always_published=("model", "fit", "term", "estimate", "std_error", "n"),
)
FITS = declare_table(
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
        N,
        Column("log_likelihood", float, "The log-likelihood of the fit."),
        Column("sigma", float, "The standard deviation of the residuals. A logistic model has none."),
        Column("converged", bool, "Whether this formula converged. A fuller one that did not is named in note."),
        Column("singular", bool, "Whether the variance of a random effect was estimated as zero."),
        NOTE,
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

_RESIDUAL = (
    N,
    Column("mean_residual_ms", float, "The mean of the observed reading time minus the predicted one."),
    Column("mean_abs_residual_ms", float, "The mean size of that difference, whatever its sign."),
)

RESIDUALS = declare_table(
    name="residuals",
    row="The residuals of the fit on non-critical words, inside or outside the critical regions.",
    key=("model", "critical"),
    columns=(MODEL, CRITICAL, *_RESIDUAL),
    always_published=("model", "critical", "n", "mean_residual_ms", "mean_abs_residual_ms"),
)
RESIDUALS_BY_SIDE = declare_table(
    name="residuals_by_side",
    row="The residuals of the fit on non-critical words, in the critical regions of harder or of easier conditions.",
    key=("model", "side"),
    columns=(MODEL, Column("side", str, "Whether the condition is predicted to be harder or easier."), *_RESIDUAL),
)
RT_BY_SURPRISAL = declare_table(
    name="rt_by_surprisal",
    row="The means of a bin of responses that have about the same surprisal.",
    key=("model", "critical", "surprisal_bits"),
    columns=(MODEL, CRITICAL, SURPRISAL_BITS.with_meaning("The mean surprisal, in bits."), RT_MS, N),
)
PROFILES = declare_table(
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
COVERAGE = declare_table(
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

PUBLISHED = (COEFFICIENTS, FITS, RESIDUALS, RESIDUALS_BY_SIDE, RT_BY_SURPRISAL, PROFILES, COVERAGE)
