"""Fill-in tests, also called cloze tests: does a model, with no further training, put the right word in a blank?

People's cloze norms are another thing. They stand in for a model, and are in `models/cloze/`.
"""

from gardenpath.analyses.cloze import tables
from gardenpath.analyses.cloze.settings import FillInKeys, explain_why_no_filler
from gardenpath.analyses.interface import Analysis, CurveScore, NetworkStep, PreparingStep, Run

READ_BLANKS = PreparingStep[tables.FillInFacts](
    name="read_blanks",
    function="gardenpath.analyses.cloze.reading:read_fill_in_tests",
    folder="blanks",
    settings=("fill_in",),
    writes=(tables.BLANKS,),
)

FILL_BLANKS = NetworkStep(
    name="fill_blanks",
    function="gardenpath.analyses.cloze.scoring:fill_blanks",
    folder="filled_blanks",
    list_runs=lambda study: [Run("all", {})],
    explain_skip=explain_why_no_filler,
    activity="the fill-in tests",
    needs=(READ_BLANKS,),
    writes=(tables.OWN_SCORES, tables.OWN_VOCABULARY),
)

FILL_IN = Analysis(
    name="fill_in",
    key="fill_in",
    settings=FillInKeys,
    steps=(READ_BLANKS, FILL_BLANKS),
    summarise="gardenpath.analyses.cloze.summary:summarise_fill_in_tests",
    tables=tables.PUBLISHED,
    report="gardenpath.analyses.cloze.report:report_on_fill_in_tests",
    reserved_names=(tables.GUESSING,),
    curve_scores=(
        CurveScore(
            table=tables.SCORES,
            column="accuracy",
            benchmark="fill_in-{test}",
            title="Fill-in accuracy, {test}",
            where={"group": "All"},
            is_accuracy=True,
        ),
    ),
)
