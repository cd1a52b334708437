"""What the report says of the RNNGs as parsers. Their parses stand in the overview's word-by-word view."""

from gardenpath.analyses.parses.settings import ParseKeys
from gardenpath.report.displays import MODEL_COLUMN, Cell, format_table, show_number
from gardenpath.report.results import Results
from gardenpath.report.sections import Contribution, Number, Paragraph, Part, Section

_EXPLANATION = (
    "An RNNG predicts each word from the parses that it holds of the words so far. It can keep only the most probable "
    "parses, and the beams say how many. Its surprisals are therefore estimates. If they move much when the beams are "
    "doubled, raise ‘action_beam’ and ‘word_beam’. Bracket F1 is 100% if the model finds exactly the phrases of the "
    "treebank’s held-out trees. Do not compare an RNNG’s test perplexity with that of another kind of model: it is "
    "measured on just those trees’ sentences, and the RNNG must also predict the case and ending of an unknown word."
)
_DECIMALS = {"bracket_f1": 3, "mean_absolute_change_bits": 2}


def report_on_parsers(results: Results[ParseKeys]) -> Contribution:
    table = format_table(
        "parsers",
        "Each RNNG’s accuracy as a parser, and the change in a word’s surprisal when its beams are doubled.",
        results.select("parsers"),
        {
            **MODEL_COLUMN,
            "Held-out trees": show_number("n_trees"),
            "Bracket F1 (%)": show_number("bracket_f1", 1, scale=100),
            "Beams": lambda row: Cell(f"{row['action_beam']}, {row['word_beam']}, {row['fast_track']}"),
            "Words scored again": show_number("n_words"),
            "Mean size of change (bits)": show_number("mean_absolute_change_bits", 2),
            "Largest (bits)": show_number("largest_change_bits", 1),
            "Over 1 bit (%)": show_number("share_over_one_bit", 1, scale=100),
        },
    )
    section = Section([Paragraph(_EXPLANATION, is_explanation=True), table], "Parsing", "parsing", Part.ROBUSTNESS)
    numbers = {
        row["model"]: {key: Number(row[key], decimals) for key, decimals in _DECIMALS.items()}
        for row in results.show_all_models().select("parsers").to_dict("records")
    }
    return Contribution(sections=[section], numbers=numbers)
