"""The parses that an RNNG holds word by word, and two checks of its search. Any RNNG among the models asks for this."""

from gardenpath.analyses.interface import Analysis, ScoringStep
from gardenpath.analyses.parses import tables
from gardenpath.analyses.parses.settings import ParseKeys, find_idle_settings, is_parser
from gardenpath.analyses.suites import READ_SUITES

PARSE_SENTENCES = ScoringStep(
    name="parse_sentences",
    function="gardenpath.analyses.parses.parsing:parse_shard_of_sentences",
    folder="parses",
    settings=("parses",),
    needs=(READ_SUITES,),
    writes=(tables.PARSES, tables.DOUBLED_BEAMS),
    applies_to=is_parser,
    scores_sentences=True,
)

PARSES = Analysis(
    name="parses",
    key="parsers",
    settings=ParseKeys,
    steps=(PARSE_SENTENCES,),
    summarise="gardenpath.analyses.parses.summary:summarise_parsers",
    tables=tables.PUBLISHED,
    report="gardenpath.analyses.parses.report:report_on_parsers",
    find_idle_settings=find_idle_settings,
)
