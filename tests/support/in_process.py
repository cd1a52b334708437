"""A study's jobs and gardenpath's commands, run in this process, which saves the seconds that each new one takes."""

import io
import runpy
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest
from builders import ROOT
from matplotlib.figure import Figure

from gardenpath.analyses.interface import AnalysingStep, NetworkStep, PreparingStep, ScoringStep
from gardenpath.cli import main
from gardenpath.errors import log
from gardenpath.pipeline.folder import claim_folder
from gardenpath.pipeline.jobs.reporting import assemble_document
from gardenpath.pipeline.jobs.results import read_results
from gardenpath.pipeline.plan import Plan
from gardenpath.study import load_study

__all__ = ["assemble_document", "run_command", "run_jobs"]


def run_jobs(study_file, published=(), out=None, all_formats=False):
    """Return the results of a study. `published` may name `tables` and `report`, which go into `out` beside it."""
    folder = Path(study_file).parent
    plan = Plan(load_study(Path(study_file)), Path(out or folder / "out"), folder)
    plan.check_sources()
    claim_folder(plan.out)
    (plan.out / "logs").mkdir(exist_ok=True)

    def run(script, outputs, inputs, step=None, params=(), **wildcards):
        if script != "train" and wildcards.get("model") in plan.trained_models:
            inputs = inputs | {"trained": [plan.path(f"models/{wildcards['model']}")]}
        snakemake = SimpleNamespace(
            config={"resolved_study": plan.study.model_dump(mode="json")},
            input=inputs,
            output=outputs,
            log=[plan.path(f"logs/{step.name if step else script}.log")],
            params=Namespace(params, step=step and step.name),
            wildcards=Namespace(wildcards),
        )
        with removing_new_log_handlers():
            runpy.run_path(str(ROOT / f"scripts/{script}.py"), {"snakemake": snakemake})

    for step in plan.steps:
        if isinstance(step, PreparingStep):
            run("prepare", plan.list_outputs(step), plan.name_outputs(step.needs), step)
    for model in plan.find_models_to_train():
        params = {
            "settings": plan.dump_training_settings(model),
            "checkpoint": plan.path(f"work/checkpoints/{model}.pt"),
        }
        run("train", [plan.path(f"models/{model}")], {}, params=params, model=model)
    sentences = [plan.path("work/sentences")]
    if plan.steps_with_sentences:
        requests = [output for step in plan.steps_with_sentences for output in plan.list_outputs(step)]
        run("list_sentences", sentences, {"requests": requests})
    scores = plan.list_word_scores(plan.scored_models)
    cache_filling_steps = [step for step in plan.steps if isinstance(step, ScoringStep) and step.scores_sentences]
    for step in cache_filling_steps:
        for output in plan.list_outputs(step):
            inputs = plan.name_outputs(step.needs) | {"sentences": sentences}
            run("score", [output], inputs, step, **wildcards_of_shard(output))
    for output in scores:
        run("score_words", [output], {"sentences": sentences}, **wildcards_of_shard(output))
    for step in (step for step in plan.steps if step not in cache_filling_steps):
        for output in plan.list_outputs(step):
            inputs, model = plan.name_outputs(step.needs), Path(output).name
            if isinstance(step, ScoringStep):
                run("score", [output], inputs, step, **wildcards_of_shard(output))
            elif isinstance(step, AnalysingStep):
                run("analyse", [output], inputs | {"scores": plan.list_word_scores([model])}, step, model=model)
            elif isinstance(step, NetworkStep):
                model, name = Path(output).parts[-2:]
                params = {
                    "settings": plan.dump_run_settings(step, model, name),
                    "checkpoint": plan.locate_checkpoint(step, model, name),
                }
                run("run_network", [output], inputs, step, params, model=model, run_name=name)
    results = [plan.path("work/results")]
    run("gather", results, plan.name_outputs(plan.steps) | {"scores": scores})
    if "tables" in published:
        run("tables", [plan.path("tables")], {"results": results})
    if "report" in published:
        with nullcontext() if all_formats else saving_only_svg():
            run("report", [plan.path(name) for name in ("report.html", "figures", "paper")], {"results": results})
    return read_results(plan.study, Path(results[0]))


def run_command(*arguments, ok=True):
    """Run a command that starts no workflow, and return its output as the fixture `cli` does."""
    stdout, stderr = io.TextIOWrapper(io.BytesIO(), "utf-8"), io.StringIO()
    with (
        removing_new_log_handlers(),
        redirect_stdout(stdout),
        redirect_stderr(stderr),
        mock.patch("sys.argv", ["gardenpath", *map(str, arguments)]),
        pytest.raises(SystemExit) as stop,
    ):
        main()
    errors = stderr.getvalue() + (stop.value.code if isinstance(stop.value.code, str) else "")
    assert (not stop.value.code) == ok, errors
    stdout.seek(0)
    return SimpleNamespace(stdout=stdout.read(), stderr=errors)


def saving_only_svg():
    """Leave each figure's PDF and PNG empty, since they only take time. The tests of whole runs make them."""
    save = Figure.savefig

    def save_if_svg(figure, path, **options):
        return save(figure, path, **options) if Path(path).suffix == ".svg" else Path(path).touch()

    return mock.patch.object(Figure, "savefig", save_if_svg)


@contextmanager
def removing_new_log_handlers():
    handlers = list(log.handlers)
    try:
        yield
    finally:
        for handler in set(log.handlers) - set(handlers):
            log.removeHandler(handler)
            handler.close()


class Namespace(dict):
    """Snakemake's params and wildcards can be read as keys and as attributes."""

    __getattr__ = dict.__getitem__


def wildcards_of_shard(output):
    shard, shards = Path(output).name.split("-of-")
    return {"model": Path(output).parent.name, "shard": shard, "shards": shards}
