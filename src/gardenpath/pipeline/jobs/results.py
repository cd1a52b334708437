"""Reading the gathered results back, for the jobs that publish them."""

from dataclasses import replace
from pathlib import Path

from gardenpath.pipeline.jobs.context import JobContext
from gardenpath.pipeline.jobs.notes import merge_notes_of_measures, merge_notes_of_models
from gardenpath.pipeline.jobs.stages import load_stage
from gardenpath.report.results import Results
from gardenpath.study.study import PUBLISHED_TABLES, Study


def load_results(context: JobContext) -> Results[Study]:
    results = read_results(context.study, Path(context.snakemake.input["results"][0]))
    return replace(results, notes=merge_notes_of_models(results.notes, [model.name for model in context.study.models]))


def read_results(study: Study, folder: Path) -> Results[Study]:
    contracts = {contract.name: contract for contract in PUBLISHED_TABLES}

    def read(of_measure: Study, measure: str | None) -> Results[Study]:
        stage = load_stage(folder, measure)
        return Results(of_measure, dict(stage.tables), contracts, stage.facts, stage.notes, whole_study=study)

    of_measures = {name: read(each, name) for name, each in study.split_by_measure().items()}
    if not of_measures:
        return read(study, None)
    first = next(iter(of_measures.values()))
    notes = merge_notes_of_measures({name: each.notes for name, each in of_measures.items()})
    return replace(first, study=study, notes=notes, of_measures=tuple(of_measures.values()))
