"""What a methods section says of the acceptability judgments."""

from collections.abc import Iterator
from pathlib import Path

from gardenpath.analyses.acceptability import tables
from gardenpath.analyses.acceptability.settings import FINE_TUNE, AcceptabilityKeys, get_settings
from gardenpath.analyses.tuning import describe_tuning
from gardenpath.corpora.labelled.settings import COLA
from gardenpath.prose import Claim, count_things, join_with_and
from gardenpath.report.results import Results
from gardenpath.stats.classification.thresholds import WIDENING_FOR_THRESHOLD

METHOD_NAMES = {
    "logprob": "log probability",
    "mean_logprob": "mean log probability",
    "pen_logprob": "length-penalised log probability",
    "norm_logprob": "frequency-normalised log probability",
    "slor": "SLOR",
    "wlpm": "WLPM",
    FINE_TUNE: "fine-tuning",
}


def describe_methods(results: Results[AcceptabilityKeys], facts: tables.ReportFacts) -> Iterator[Claim]:
    settings = get_settings(results.study)
    n_tested = count_things(len(results.select(tables.SENTENCES.name)), "sentence")
    if settings.source == [COLA]:
        yield Claim(
            f"Acceptability was tested on the {n_tested} of CoLA’s development set, with their annotated phenomena",
            ("warstadt2019cola", "warstadt2019phenomena"),
        )
    else:
        yield Claim(f"Acceptability was tested on {n_tested} from the study’s own files")
    if settings.uses_probabilities:
        yield from _describe_scores(results)
    if settings.fine_tunes:
        yield _describe_training_sentences(results, facts)
        yield describe_tuning(settings, results.select(tables.RUNS.name)["learning_rate"])
    if results.has(tables.MEANS.name):
        resampled = "sentences and seeds" if settings.fine_tunes and settings.seeds > 1 else "sentences"
        yield Claim(f"We report the Matthews correlation with the labels, with a bootstrap interval over {resampled}")
    if results.has(tables.CORRELATIONS.name):
        yield from _describe_ratings(results, facts)


def _describe_scores(results: Results[AcceptabilityKeys]) -> Iterator[Claim]:
    settings = get_settings(results.study)
    names = [METHOD_NAMES[method] for method in settings.methods if method != FINE_TUNE]
    keys = ("lau2017", "lau2020") if "pen_logprob" in settings.methods else ("lau2017",)
    yield Claim(f"Each sentence was scored by {join_with_and(names)}, with lengths counted in words", keys)
    if holistic := [model for model, record in results.facts["models"].items() if record.get("method") == "holistic"]:
        text = f"For {join_with_and(holistic)}, these scores rested on within-word pseudo-log-likelihood"
        yield Claim(text, ("kauf2023",))
    if settings.uses_frequencies and settings.unigrams:
        corpora = join_with_and([Path(source).name for source in settings.unigrams])
        yield Claim(f"Their unigram probabilities came from {corpora}, with add-one smoothing")
    elif settings.uses_frequencies:
        language = results.study.analysis.language
        yield Claim(f"Their unigram probabilities came from wordfreq (language {language})", ("speer2022",))
    if results.has(tables.MEANS.name):
        yield Claim(
            "A sentence counted as acceptable if its score exceeded the threshold with the highest Matthews "
            f"correlation, chosen by {settings.folds}-fold cross-validation on the tested sentences. To allow for "
            f"that choice, the margins of the correlation’s interval were multiplied by {WIDENING_FOR_THRESHOLD}"
        )


def _describe_training_sentences(results: Results[AcceptabilityKeys], facts: tables.ReportFacts) -> Claim:
    settings = get_settings(results.study)
    sources = settings.train or settings.source
    origins = dict.fromkeys("CoLA’s training set" if source == COLA else "the study’s own files" for source in sources)
    text = f"Models were fine-tuned on {count_things(facts['n_training'], 'sentence')} from {join_with_and([*origins])}"
    if facts["n_left_out"]:
        text += f", after removing {facts['n_left_out']:,} that were also tested"
    if settings.stops_early:
        text += f". Each run held {100 * settings.held_out:g}% of them out"
    return Claim(text, ("warstadt2019cola",) if COLA in sources else ())


def _describe_ratings(results: Results[AcceptabilityKeys], facts: tables.ReportFacts) -> Iterator[Claim]:
    text = "Scores were correlated with each sentence’s mean rating"
    if facts["n_participants"]:
        text += f" from {count_things(facts['n_participants'], 'participant')}"
    if facts["has_z_scores"]:
        text += ", after the ratings were z-scored within each participant"
    yield Claim(text)
    if results.select(tables.CORRELATIONS.name)["ceiling"].notna().any():
        yield Claim(
            "The noise ceiling was the square root of the means’ split-half reliability, with the Spearman–Brown "
            "correction"
        )
