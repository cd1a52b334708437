"""The tables that the analysis of factorial experiments publishes."""

from functools import partial

from gardenpath.analyses.columns import CONDITION, HIGH, LOW, MODEL, N_ITEMS, SURPRISAL_BITS
from gardenpath.io.contracts import Column, TableContract

_declare_table = partial(TableContract, rests_on_human_data=True)

_EXPERIMENT = Column("experiment", str, "The name of the design.")
_REGION = Column("region", str, "The region. A name such as verb+1 stands for the region after the one named verb.")
_CRITICAL = Column("critical", bool, "Whether the design names this region as critical.")
_SCALE = Column(
    "scale",
    str,
    "What was analysed: raw, the values in milliseconds; log, their natural logarithm; or logit, the log odds of a 1.",
)
_TERM = Column(
    "term",
    str,
    "A main effect such as a, or an interaction such as a:b. A factor with more than two levels has a term for each "
    "level but the reference level, such as a[long].",
)
_MEANING = Column("meaning", str, "What is subtracted from what. A positive value means that the first is larger.")
_STD_ERROR = Column("std_error", float, "The standard error of the estimate.")
_P = Column("p", float, "The two-sided p-value, by p_method. It is not corrected for the number of regions or terms.")
_P_METHOD = Column("p_method", str, "How the p-value and the confidence interval were computed.")
_DF = Column("df", float, "Satterthwaite's degrees of freedom. A logistic model has none.")
_N_TRIALS = Column("n_trials", int, "The number of trials. Each gives the region one value.")
_N_PARTICIPANTS = Column("n_participants", int, "The number of participants.")
_NOTE = Column("note", str, "Why trials were left out, how the random effects were simplified, or why there is no fit.")

CONDITION_EFFECTS = _declare_table(
    name="condition_effects",
    row="One main effect or interaction on the reading times of one region.",
    key=("experiment", "region", "scale", "term"),
    columns=(
        _EXPERIMENT,
        _REGION,
        _SCALE,
        _TERM,
        Column(
            "estimate",
            float,
            "The mixed model's estimate. A main effect is a difference of marginal means, and an interaction is a "
            "difference of differences.",
        ),
        _STD_ERROR,
        LOW,
        HIGH,
        _P,
        Column("t", float, "The estimate divided by its standard error."),
        _DF,
        _MEANING,
        Column("plain_difference", float, "The same effect, computed from each condition's plain mean over trials."),
        _P_METHOD,
        _CRITICAL,
    ),
)
CONDITION_TESTS = _declare_table(
    name="condition_tests",
    row="The test of all effects of one term at once, for a term with a factor of more than two levels.",
    key=("experiment", "region", "scale", "term"),
    columns=(
        _EXPERIMENT,
        _REGION,
        _SCALE,
        _TERM.with_meaning("A factor, or an interaction of factors."),
        Column("f", float, "Wald's F statistic."),
        Column("df_term", int, "The degrees of freedom of its numerator, which is the number of effects."),
        _DF.with_meaning("The degrees of freedom of its denominator: the least of Satterthwaite's for those effects."),
        _P.with_meaning("The p-value of the F test."),
    ),
)
CONDITION_FITS = _declare_table(
    name="condition_fits",
    row="The mixed model of one region, as a whole.",
    key=("experiment", "region", "scale"),
    columns=(
        _EXPERIMENT,
        _REGION,
        _SCALE.with_meaning("What was analysed: raw values, log values, log odds (logit), or a maze's errors."),
        Column("formula", str, "The model that was fitted, in lme4's notation. It is empty if none could be."),
        _N_TRIALS,
        _N_PARTICIPANTS,
        N_ITEMS,
        Column(
            "n_left_out",
            int,
            "The number of trials that have a response in the region but were left out, because a sum lacks a word or "
            "because a value has no logarithm.",
        ),
        Column("singular", bool, "Whether the variance of a random effect of this model was estimated as zero."),
        _NOTE,
    ),
)
CONDITION_MEANS = _declare_table(
    name="condition_means",
    row="The reading time of one region in one condition. The regions are in the order of the sentence.",
    key=("experiment", "region", "condition"),
    columns=(
        _EXPERIMENT,
        _REGION,
        CONDITION,
        Column("mean_ms", float, "The mean of the participants' means, or of the items' if there are no participants."),
        LOW.with_meaning(
            "The lower end of its within-participant interval (Cousineau 2005; Morey 2008). The interval is an "
            "ordinary one if every factor lies between participants."
        ),
        HIGH.with_meaning("The upper end of that interval."),
        Column("trial_mean_ms", float, "The plain mean over all trials."),
        _N_TRIALS,
        _N_PARTICIPANTS,
        N_ITEMS,
        Column("example", str, "The region's words in one item, which is the same item throughout the experiment."),
        _CRITICAL,
    ),
)
CONDITION_LEVELS = _declare_table(
    name="condition_levels",
    row="The level of one factor in one condition.",
    key=("experiment", "condition", "factor"),
    columns=(
        _EXPERIMENT,
        CONDITION,
        Column("factor", str, "The factor."),
        Column("level", str, "Its level in this condition."),
        Column("reference", bool, "Whether this is the reference level, which is subtracted from the others."),
        Column("example", str, "The condition's sentence in one item."),
        Column(
            "within",
            bool,
            "Whether the factor varies within participants, or within items if the data are not several people's.",
        ),
    ),
)
ERROR_RATES = _declare_table(
    name="error_rates",
    row="How often participants chose the distractor in one region of one condition of a maze.",
    key=("experiment", "region", "condition"),
    columns=(
        _EXPERIMENT,
        _REGION,
        CONDITION,
        Column("error_rate", float, "n_errors divided by n_trials."),
        Column("n_errors", int, "The number of trials with a wrong answer at any word of the region."),
        _N_TRIALS.with_meaning("The number of trials in which the region was reached."),
    ),
)
ERROR_EFFECTS = _declare_table(
    name="error_effects",
    row="One main effect or interaction on the errors in one region of a maze.",
    key=("experiment", "region", "term"),
    columns=(
        _EXPERIMENT,
        _REGION,
        _TERM,
        Column("estimate", float, "The logistic mixed model's estimate, in log odds of an error."),
        _STD_ERROR,
        LOW,
        HIGH,
        _P,
        Column("z", float, "The estimate divided by its standard error."),
        _MEANING,
        _P_METHOD,
        _CRITICAL,
    ),
)
DESIGN_CHECKS = _declare_table(
    name="design_checks",
    row="One check of how an experiment was designed and run.",
    key=("experiment", "check"),
    columns=(
        _EXPERIMENT,
        Column("check", str, "What was checked."),
        Column("passed", bool, "Whether nothing was found that calls for attention."),
        Column("finding", str, "What was found."),
    ),
)
OF_PEOPLE = (
    CONDITION_EFFECTS,
    CONDITION_TESTS,
    CONDITION_FITS,
    CONDITION_MEANS,
    CONDITION_LEVELS,
    ERROR_RATES,
    ERROR_EFFECTS,
    DESIGN_CHECKS,
)

PREDICTED_EFFECTS = _declare_table(
    name="predicted_effects",
    row="How much of one effect on raw reading times a model's surprisal predicts, and what remains.",
    key=("model", "experiment", "region", "term"),
    columns=(
        MODEL,
        _EXPERIMENT,
        _REGION,
        _TERM,
        Column(
            "observed_ms",
            float,
            "The condition model's estimate in milliseconds, on the trials that this model can predict.",
        ),
        Column(
            "predicted_ms",
            float,
            "The same effect on the reading times that the linking model predicts from surprisal.",
        ),
        Column("remaining_ms", float, "observed_ms minus predicted_ms."),
        _STD_ERROR.with_meaning("The standard error of remaining_ms, with the uncertainty of the linking model."),
        LOW.with_meaning("The lower end of the confidence interval of remaining_ms."),
        HIGH.with_meaning("The upper end of the confidence interval of remaining_ms."),
        _P.with_meaning("The two-sided p-value of remaining_ms. It is not corrected for the number of tests."),
        _DF,
        SURPRISAL_BITS.with_meaning("The same effect on the surprisal of the region's own words."),
        Column(
            "controlled_ms",
            float,
            "The effect when surprisal is a covariate of the condition model, so that its slope comes from this "
            "region alone.",
        ),
        Column("controlled_low", float, "The lower end of the confidence interval of controlled_ms."),
        Column("controlled_high", float, "The upper end of the confidence interval of controlled_ms."),
        Column("controlled_p", float, "The two-sided p-value of controlled_ms."),
        Column(
            "total_slope",
            float,
            "The slope of the linking model behind predicted_ms. It is that of fits.csv, unless the slope comes from "
            "the fillers and other experiments or suites are among them.",
        ),
        _N_TRIALS,
        _MEANING,
        _CRITICAL,
    ),
)
PREDICTED_MEANS = _declare_table(
    name="predicted_means",
    row="The reading time that a model's surprisal predicts for a region in a condition, as in condition_means.",
    key=("model", "experiment", "region", "condition"),
    columns=(
        MODEL,
        _EXPERIMENT,
        _REGION,
        CONDITION,
        Column(
            "predicted_ms",
            float,
            "The reading time that surprisal predicts, plus a constant that gives the experiment its observed mean.",
        ),
        SURPRISAL_BITS.with_meaning("The region's surprisal."),
    ),
)
OF_EACH_MODEL = (PREDICTED_EFFECTS, PREDICTED_MEANS)
