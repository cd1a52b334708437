"""What the report says of the models' inductive biases."""

from collections.abc import Iterator
from functools import partial

from gardenpath.analyses.inductive_bias import tables
from gardenpath.analyses.inductive_bias.figure import describe_inoculation, draw_runs
from gardenpath.analyses.inductive_bias.settings import BiasKeys, get_settings
from gardenpath.analyses.inductive_bias.summary import MIN_CHECK_ACCURACY, MIN_CONTROL_MCC
from gardenpath.analyses.inductive_bias.tasks.names import (
    BUILT_IN_TASKS,
    GENERATED_TASKS,
    STRUCTURAL_TASKS,
    list_controls,
)
from gardenpath.analyses.tuning import describe_tuning
from gardenpath.io.files import make_file_name
from gardenpath.prose import Claim, count_things, join_with_and
from gardenpath.report import charts
from gardenpath.report.displays import (
    MODEL_COLUMN,
    Display,
    format_range,
    format_table,
    show_number,
    show_text,
)
from gardenpath.report.results import Results
from gardenpath.report.sections import Block, Chart, Contribution, Number, Paragraph, Section

_RANK = 46
_TASKS_WITH_ONE_SURFACE_LABEL = ("reflexive", "npi", "tense")
_EXPLANATION = (
    "Each model was fine-tuned to label sentences that a linguistic rule and a surface rule label alike. It was then "
    "tested on sentences that tell the two rules apart. The linguistic bias score is 1 if the model follows the "
    "linguistic rule, −1 if it follows the surface rule, and near 0 if it follows neither. Inoculation replaces a few "
    "training sentences by ones that only the linguistic rule fits."
)
_MODEL_WRITTEN = (
    "The MSGS-style tasks and their controls are generated from model-written templates and words. They are not the "
    "published MSGS sentences, so compare their scores with published ones in sign and order only."
)


def report_on_inductive_bias(results: Results[BiasKeys]) -> Contribution:
    blocks: list[Block] = [Paragraph(_EXPLANATION)]
    if any(task in GENERATED_TASKS for task in _list_tasks(results)):
        blocks.append(Paragraph(_MODEL_WRITTEN))
    if results.has(tables.BIAS.name):
        blocks += [Paragraph(warning, is_warning=True) for warning in _list_warnings(results)]
        draw = partial(draw_runs, results.select(tables.BIAS.name), charts.choose_looks(results.models))
        blocks.append(Chart("inductive_bias", "The linguistic bias score of each run of fine-tuning.", draw))
    blocks += _format_tables(results)
    everyone = results.show_all_models()
    return Contribution(
        rank=_RANK,
        sections=[Section(blocks, "Inductive bias", "inductive-bias", rank=_RANK)],
        statements={model: list(_state_biases(results, model)) for model in results.models},
        claims=list(_describe_method(everyone)),
        numbers={model: _list_numbers(everyone, model) for model in everyone.models},
    )


def _list_tasks(results: Results[BiasKeys]) -> list[str]:
    return [entry.name for entry in get_settings(results.study).tasks_with_controls]


def _list_missing_controls(results: Results[BiasKeys]) -> list[str]:
    tasks = _list_tasks(results)
    return list(dict.fromkeys(control for task in tasks for control in list_controls(task) if control not in tasks))


def _list_warnings(results: Results[BiasKeys]) -> Iterator[str]:
    runs = results.select(tables.BIAS.name)
    if not runs["kept"].all():
        yield (
            f"The medians leave out {(~runs['kept']).sum():,} of {count_things(len(runs), 'run')}, since a run that "
            "fails its task or a control says nothing about a preference. The table of runs gives each one’s reason."
        )
    if missing := _list_missing_controls(results):
        yield (
            f"These control tasks were not run: {', '.join(missing)}. A model may therefore have followed one rule "
            "only because it cannot learn the other. Set 'controls: true' to find out."
        )


def _format_tables(results: Results[BiasKeys]) -> Iterator[Display]:
    task = {**MODEL_COLUMN, "Task": show_text("task")}
    inoculation = {"Inoculating sentences": show_number("n_inoculating")}
    pair_accuracy = {"Accuracy on pairs": show_number("pair_accuracy", 3)}
    check_accuracy = {"Accuracy on training-like sentences": show_number("check_accuracy", 3)}
    origin = {"Sentences from": show_text("origin")}
    yield format_table(
        tables.MEDIANS.name,
        "The median linguistic bias score of the runs that are kept, with the lowest and the highest.",
        results.select(tables.MEDIANS.name),
        {
            **task,
            **inoculation,
            "Score": show_number("score", 2, ("lowest", "highest")),
            **pair_accuracy,
            "Runs kept": show_number("n_kept"),
            "Left out": show_number("n_left_out"),
            **origin,
        },
    )
    yield format_table(
        tables.BIAS.name,
        "The linguistic bias score of each run, and whether the run is kept.",
        results.select(tables.BIAS.name),
        {
            **task,
            **inoculation,
            "Seed": show_number("seed"),
            "Score": show_number("score", 2),
            **pair_accuracy,
            **check_accuracy,
            "Kept": show_text("kept"),
            "Left out because": show_text("left_out_because"),
            **origin,
        },
    )
    yield format_table(
        tables.CONTROLS.name,
        f"The control tasks, each with a single feature. A run passes with an MCC of at least {MIN_CONTROL_MCC}.",
        results.select(tables.CONTROLS.name),
        {
            **task,
            "Seed": show_number("seed"),
            "MCC": show_number("mcc", 2),
            **check_accuracy,
            "Passed": show_text("passed"),
            **origin,
        },
    )


def _state_biases(results: Results[BiasKeys], model: str) -> Iterator[str]:
    medians = results.select(tables.MEDIANS.name, model=model)
    if medians.empty:
        return
    for inoculation, rows in medians.groupby("inoculation", sort=False):
        scored = rows.dropna(subset="score")
        opening = f"With {describe_inoculation(inoculation)}, {model}"
        if scored.empty:
            yield f"{opening} has no linguistic bias score, since every run was left out."
            continue
        tasks = f"the task {scored['task'].iloc[0]}" if len(scored) == 1 else f"{len(scored)} tasks"
        yield f"{opening} has a linguistic bias score of {format_range(list(scored['score']), 2)} on {tasks}."
        if n_left_out := rows["n_left_out"].sum():
            yield f"That leaves out {count_things(n_left_out, 'run')} that failed the task or a control."


def _describe_method(results: Results[BiasKeys]) -> Iterator[Claim]:
    settings, tasks = get_settings(results.study), _list_tasks(results)
    opening = "We tested inductive bias on"
    if structural := [task for task in tasks if task in STRUCTURAL_TASKS]:
        text = f"{opening} the structural-bias data ({', '.join(structural)}), {_describe_sizes(results, structural)}"
        yield Claim(f"{text}, and scored only the pairs that tell the rules apart", ("warstadtbowman2020",))
    if generated := [task for task in tasks if task in GENERATED_TASKS]:
        n_controls = sum(None in GENERATED_TASKS[task] for task in generated)
        ambiguous = count_things(len(generated) - n_controls, "ambiguous task")
        controls = count_things(n_controls, "control task")
        text = f"{opening} {ambiguous} and {controls}, {_describe_sizes(results, generated)}"
        yield Claim(f"{text}, generated from model-written templates in the style of MSGS", ("warstadtmsgs2020",))
    if own := [task for task in tasks if task not in BUILT_IN_TASKS]:
        yield Claim(f"{opening} the study’s own sentences ({', '.join(own)}), {_describe_sizes(results, own)}")

    training = results.select(tables.RUNS.name)
    if training["n_inoculating"].any():
        levels = join_with_and([describe_inoculation(inoculation) for inoculation in settings.inoculation])
        yield Claim(f"The ambiguous tasks were run with {levels}; inoculating sentences replaced ambiguous ones")
    yield describe_tuning(settings, training["learning_rate"])
    if results.has(tables.BIAS.name):
        yield from _describe_scoring(results)


def _describe_sizes(results: Results[BiasKeys], tasks: list[str]) -> str:
    sentences = results.select(tables.SENTENCES.name)
    counts = sentences[sentences["task"].isin(tasks)].groupby(["part", "task"]).size()
    n_train, n_test = (format_range(list(counts[part])) for part in ("train", "test"))
    return f"with {n_train} training and {n_test} test sentences each"


def _describe_scoring(results: Results[BiasKeys]) -> Iterator[Claim]:
    text = "The linguistic bias score is the Matthews correlation of a run’s test predictions with the linguistic rule"
    if exceptions := [task for task in _list_tasks(results) if task in _TASKS_WITH_ONE_SURFACE_LABEL]:
        text += (
            f", except for {join_with_and(exceptions)}, where it is the share of test pairs labelled as by the "
            "structural rule minus the share labelled as by the linear rule"
        )
    yield Claim(text)

    runs = results.select(tables.BIAS.name)
    reasons = [f"its accuracy on unseen ambiguous sentences was below {MIN_CHECK_ACCURACY:.0%}"]
    if results.has(tables.CONTROLS.name):
        reasons.append(f"the same model and seed had an MCC below {MIN_CONTROL_MCC} on the control of either feature")
    if results.select(tables.RUNS.name)["ignores_case"].any():
        reasons.append("the task was about capitals that the model cannot see")
    counts = f"{(~runs['kept']).sum():,} of {count_things(len(runs), 'run')}"
    yield Claim(f"A run was left out if {', or if '.join(reasons)} ({counts})")
    if missing := _list_missing_controls(results):
        yield Claim(f"We did not run {join_with_and(missing)}")


def _list_numbers(results: Results[BiasKeys], model: str) -> dict[str, Number]:
    medians = results.select(tables.MEDIANS.name, model=model)
    return {
        f"bias_{make_file_name(row.task)}_inoculated_{row.n_inoculating}": Number(row.score, 2)
        for row in medians.itertuples()
        if row.n_kept
    }
