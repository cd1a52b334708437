"""What the report says of erased models."""

from collections.abc import Iterator
from functools import partial

from gardenpath.analyses.probing.settings import ProbingKeys
from gardenpath.analyses.probing.tables import ERASED, INTACT, RANDOM
from gardenpath.corpora.citations import cite_datasets
from gardenpath.prose import Claim, count_things
from gardenpath.report import charts
from gardenpath.report.displays import INTERVAL, MODEL_COLUMN, format_level, format_table, show_number, show_text
from gardenpath.report.results import Results
from gardenpath.report.sections import Block, Chart, Contribution, Number, Paragraph, Section

_RANK = 65
_EXPLANATION = (
    "An eraser removes the directions of one layer from which a linear probe could read a task’s labels. Removing any "
    "directions does some harm, so the erased model must be compared with the one that lost as many random ones. The "
    "restored model is given the true labels back. If it recovers, the erased model missed little but the labels. The "
    "KL divergence says how far a model’s predictions have moved from the intact model’s."
)
_METHOD = Claim(
    "The effect of erasure on the prediction of tokens was measured on the task’s test sentences, which masked models "
    "saw unmasked. Its controls were the removal of as many random directions, and a least-squares map from the erased "
    "state and the true label back to the intact state",
    ("elazar2021",),
)


def report_on_erasure(results: Results[ProbingKeys]) -> Contribution:
    everyone = results.show_all_models()
    return Contribution(
        rank=_RANK,
        sections=[Section(list(_list_blocks(results)), "Erasure", "erasure", rank=_RANK)],
        statements={model: list(_state_effect(results, model)) for model in results.models},
        claims=[*_describe_fits(everyone), _METHOD],
        numbers={model: _list_numbers(everyone, model) for model in everyone.models},
    )


def _describe_fits(results: Results[ProbingKeys]) -> Iterator[Claim]:
    for row in results.select("erasure", condition=ERASED).itertuples():
        examples = count_things(row.n_train_examples, "labelled example")
        yield Claim(f"The eraser of {row.model} was fitted to {examples} of {row.source}", cite_datasets(row.source))


def _list_blocks(results: Results[ProbingKeys]) -> Iterator[Block]:
    rows = results.select("erasure")
    if rows.empty:
        return
    yield Paragraph(_EXPLANATION)
    dots = charts.select_dots(
        rows[rows["condition"] != INTACT], "condition", "kl_bits", ("kl_bits_low", "kl_bits_high")
    )
    draw = partial(charts.draw_dots, dots, charts.choose_looks(results.models), "KL divergence (bits per token)")
    yield Chart("erasure", "How far the predictions move from those of the intact model.", draw)
    columns = {
        **MODEL_COLUMN,
        "Condition": show_text("condition"),
        "Task": show_text("task"),
        "Layer": show_number("layer"),
        "Directions removed": show_number("rank"),
        "Probe accuracy": show_number("probe_accuracy", 3),
        "Majority label": show_number("majority_accuracy", 3),
        "Tokens predicted": show_number("accuracy", 3, INTERVAL),
        "KL divergence (bits)": show_number("kl_bits", 3, ("kl_bits_low", "kl_bits_high")),
    }
    caption = f"The effect of each eraser, with {format_level(results.study.analysis.level)} confidence intervals."
    yield format_table("erasure", caption, rows, columns)


def _state_effect(results: Results[ProbingKeys], model: str) -> Iterator[str]:
    intact, erased, random = (
        results.find_row("erasure", model=model, condition=each) for each in (INTACT, ERASED, RANDOM)
    )
    if not erased:
        return
    yield (
        f"In {model}, {erased['task']} was erased from layer {erased['layer']}, where a probe’s accuracy went from "
        f"{intact['probe_accuracy']:.1%} to {erased['probe_accuracy']:.1%} (the majority label gives "
        f"{erased['majority_accuracy']:.1%})."
    )
    yield (
        f"That moved its predictions by {erased['kl_bits']:.3f} bits per token, against {random['kl_bits']:.3f} for "
        f"{count_things(random['rank'], 'random direction')}."
    )


def _list_numbers(results: Results[ProbingKeys], model: str) -> dict[str, Number]:
    numbers = {}
    for row in results.select("erasure", model=model).itertuples():
        numbers[f"{row.condition}_token_accuracy"] = Number(row.accuracy, 3)
        numbers[f"{row.condition}_kl_bits"] = Number(row.kl_bits, 3)
    return numbers
