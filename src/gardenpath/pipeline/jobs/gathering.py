"""The job that gathers every model's results, and lets each analysis summarise them."""

import pkgutil

from gardenpath.analyses.interface import NetworkStep, PreparingStep, ScoringStep
from gardenpath.analyses.jobs import Summary, SummaryJob, Tables, label_with_model, stack_tables
from gardenpath.analyses.texts import TEXT_WORDS, name_texts
from gardenpath.analyses.words import SURPRISAL
from gardenpath.pipeline.jobs.context import JobContext
from gardenpath.pipeline.jobs.sentences import collect_words
from gardenpath.pipeline.jobs.stages import StoredStage
from gardenpath.report.results import StudyFacts
from gardenpath.study.idle import warn_of_idle_settings, warn_of_skipped_models
from gardenpath.study.study import PUBLISHED_TABLES


def gather_results(context: JobContext) -> None:
    study, steps = context.study, context.study.steps
    prepared = context.load_stages(step for step in steps if isinstance(step, PreparingStep))
    scores = context.load_inputs("scores")
    of_models = {step: context.load_inputs(step.name) for step in steps if not isinstance(step, PreparingStep)}
    for_report = [*prepared.values(), *scores, *(stage for stages in of_models.values() for stage in stages)]
    context.notes.extend(note for stage in for_report for note in stage.notes)
    warn_of_idle_settings(study)
    warn_of_skipped_models(study)

    # A model's record comes from scoring its words, if it did, since only then are both word boundaries computed.
    runs = [stage for step, stages in of_models.items() if isinstance(step, NetworkStep) for stage in stages]
    scoring = [stage for step, stages in of_models.items() if isinstance(step, ScoringStep) for stage in stages]
    facts = _start_facts([model.name for model in study.models], [*runs, *scoring, *scores])
    words = collect_words(scores)
    columns = [column.name for column in SURPRISAL.columns if column.name != "model"]
    tables: Tables = stack_tables(
        label_with_model(model, {SURPRISAL.name: words[model].filter(columns)}) for model in words
    )
    for analysis in study.analyses:
        tables |= stack_tables(stage.tables for step in analysis.steps for stage in of_models.get(step, []))
        if analysis.summarise:
            summary = pkgutil.resolve_name(analysis.summarise)(
                SummaryJob(study, prepared, words, facts["models"], tables)
            )
            tables |= summary.tables
            _add_facts(facts, analysis.name, summary)
    for stage in prepared.values():
        if TEXT_WORDS.name in stage.tables:
            tables |= name_texts(tables, stage.tables[TEXT_WORDS.name], PUBLISHED_TABLES)
            break  # the stages of a study's measures all have the same texts
    context.save(tables, PUBLISHED_TABLES, facts)


def _start_facts(models: list[str], scoring_stages: list[StoredStage]) -> StudyFacts:
    records = {stage.model: stage.facts for stage in scoring_stages}
    in_order = {model: records[model] for model in models if model in records}
    return StudyFacts(models=in_order, checksums={}, simulated=False, hidden_models=[], of_analyses={})


def _add_facts(facts: StudyFacts, analysis: str, summary: Summary) -> None:
    facts["of_analyses"][analysis] = summary.facts
    facts["checksums"] |= summary.checksums
    facts["simulated"] |= summary.simulated
    facts["hidden_models"] += summary.hidden_models
