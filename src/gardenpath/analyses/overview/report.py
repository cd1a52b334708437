"""What every report says of its models, and its view of the sentences word by word."""

from collections.abc import Iterator

from gardenpath.analyses.keys import CommonKeys
from gardenpath.analyses.overview.browser import show_words
from gardenpath.models.description import describe_for_methods
from gardenpath.prose import Claim
from gardenpath.report.displays import MODEL_COLUMN, Cell, Display, format_table, show_number, show_text
from gardenpath.report.results import Results
from gardenpath.report.sections import Contribution, Number, Part, Section, Topic

_LAST = 90
_HOW_TO_READ_TAGGING = (
    " A supertag names a word’s place in the syntax of its sentence. The model’s share of right tags on held-out text "
    "stands beside the share that comes from giving each word the tag that it most often had in training."
)


def report_on_models_and_words(results: Results[CommonKeys]) -> Contribution:
    sections = [Section([_format_models(results)], part=Part.METHOD)]
    claims = [describe_for_methods(model, results.facts["models"][model]) for model in results.models]
    if results.has("surprisal"):
        sections.append(Section(show_words(results), "Word by word", "items", rank=_LAST))
        claims.append(Claim("A word’s surprisal, in bits, was the sum of the surprisals of its tokens"))
    if results.has("texts"):
        claims += _describe_context(results)
    models = results.show_all_models().select("models")
    return Contribution(
        rank=_LAST,
        headline="This study has no human data, so this report shows how well each model knows the grammar.",
        sections=sections,
        claims=claims,
        topic=Topic.MODELS,
        numbers={row.model: {"test_perplexity": Number(row.test_perplexity, 1)} for row in models.itertuples()},
    )


def _describe_context(results: Results[CommonKeys]) -> Iterator[Claim]:
    """Say what each model saw of a natural text, unless its own sentence has said so."""
    longest = results.select("texts")["content"].str.encode("utf-8").str.len().max()  # no token is shorter than a byte
    for model in results.models:
        record = results.facts["models"][model]
        if "context_limit" in record:
            continue
        if not record.get("uses_context"):
            if record.get("splits_sentences"):
                yield Claim(f"For {model}, a word’s context did not reach beyond its own sentence")
        elif record.get("window", longest + 1) > longest:
            yield Claim(f"For {model}, a word’s context was all the text before it")
        else:
            yield Claim(
                f"For {model}, a word’s context was all the text before it, up to the model’s window of "
                f"{record['window']:,} tokens. Any later token was given at least half a window of the text before it"
            )


def _format_models(results: Results[CommonKeys]) -> Display:
    models = results.select("models")
    caption = "The models. The unknown words are those words of the stimuli that are not in the model’s vocabulary."
    return format_table(
        "models",
        caption + _HOW_TO_READ_TAGGING if models["tag_accuracy"].notna().any() else caption,
        models,
        {
            **MODEL_COLUMN,
            "Family": show_text("family"),
            "Source": show_text("source"),
            "Revision or checksum": lambda row: Cell(row.get("content", "").removeprefix("sha256:")[:10]),
            "Start token": show_text("start_token"),
            "Test perplexity": show_number("test_perplexity", 1),
            "Supertags right (%)": show_number("tag_accuracy", 1, scale=100),
            "By most frequent tag (%)": show_number("tag_baseline_accuracy", 1, scale=100),
            "Unknown words (%)": show_number("oov_share", 1, scale=100),
        },
    )
